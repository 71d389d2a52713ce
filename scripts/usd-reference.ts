// Records what OpenUSD makes of the tests' stages, so that the tests need no OpenUSD. Run it when those change:
//
//   micromamba create -y -p .cache/usd -c conda-forge openusd
//   npx tsx scripts/usd-reference.ts .cache/usd/bin/python
import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';

type Files = Record<string, string>;

const RANDOM_STAGES = 200;
const OUTPUT = new URL('../tests/formats/usd/openusd.json', import.meta.url);

const PYTHON = `
import base64, hashlib, json, os, sys, zlib
from pxr import Gf, Sdf, Usd, UsdGeom, UsdShade, UsdSkel, Vt

flat = lambda rows: [round(value, 7) for row in rows for value in row]
prims = lambda stage: stage.Traverse(Usd.TraverseInstanceProxies())

def skinned(prim, time):
    cache, root = UsdSkel.Cache(), UsdSkel.Root.Find(prim)
    cache.Populate(root, Usd.TraverseInstanceProxies())
    binding = UsdSkel.BindingAPI(prim)
    skeleton = cache.GetSkelQuery(binding.GetInheritedSkeleton())
    skin, shapes, animation = cache.GetSkinningQuery(prim), UsdSkel.BlendShapeQuery(binding), skeleton.GetAnimQuery()
    points = Vt.Vec3fArray(list(prim.GetAttribute("points").Get(time)))
    weights = skin.GetBlendShapeMapper().Remap(animation.ComputeBlendShapeWeights(time))
    offsets = shapes.ComputeBlendShapePointIndices(), shapes.ComputeSubShapePointOffsets()
    shapes.ComputeDeformedPoints(*shapes.ComputeSubShapeWeights(weights), *offsets, points)
    skin.ComputeSkinnedPoints(skeleton.ComputeSkinningTransforms(time), points, time)
    world = UsdGeom.XformCache(time).GetLocalToWorldTransform(skeleton.GetPrim())
    return flat(world.Transform(Gf.Vec3d(point)) for point in points)

def facts(stage, time):
    found = {}
    for prim in prims(stage):
        image = UsdGeom.Imageable(prim)
        if not image: continue
        world = UsdGeom.XformCache(time).GetLocalToWorldTransform(prim)
        fact = found[str(prim.GetPath())] = {"world": flat(world), "visible": image.ComputeVisibility(time) != "invisible"}
        if prim.IsA(UsdGeom.Gprim) and image.ComputePurpose() in ("default", "render"):
            fact["extent"] = flat(UsdGeom.Boundable.ComputeExtentFromPlugins(UsdGeom.Boundable(prim), time))
            bound = UsdShade.MaterialBindingAPI(prim).ComputeBoundMaterial("preview")[0]
            fact["material"] = bound.GetPrim().GetName() if bound else None
            if UsdSkel.Root.Find(prim): fact["points"] = skinned(prim, time)
        if prim.IsA(UsdGeom.PointInstancer):
            instancer = UsdGeom.PointInstancer(prim)
            ids = [id for id, kept in zip(instancer.GetIdsAttr().Get(), instancer.ComputeMaskAtTime(time)) if kept]
            for id, local in zip(ids, instancer.ComputeInstanceTransformsAtTime(time, time)):
                found[f"{prim.GetPath()}[{id}]"] = {"world": flat(local * world), "visible": True}
    return found

def crate(path):
    Sdf.Layer.FindOrOpen(path).Export(path + ".usdc")
    return base64.b64encode(zlib.compress(open(path + ".usdc", "rb").read(), 9)).decode()

def case(folder, names):
    stage = Usd.Stage.Open(os.path.join(folder, names[0]))
    start = stage.GetStartTimeCode()
    times = [start, start + 15.5] if stage.HasAuthoredTimeCodeRange() else [start]
    return {
        "unit": UsdGeom.GetStageMetersPerUnit(stage), "up": UsdGeom.GetStageUpAxis(stage),
        "frames": [{"seconds": (time - start) / stage.GetTimeCodesPerSecond(), "prims": facts(stage, time)} for time in times],
        "crates": {name: crate(os.path.join(folder, name)) for name in names},
    }

def line(prim):
    ids = dict.fromkeys(str(spec.attributes["id"].default) for spec in prim.GetPrimStack())
    value = f"{prim.GetAttribute('t').Get(4):.3f}" if prim.HasAttribute("t") else "-"
    targets = prim.GetRelationship("to").GetTargets() if prim.HasRelationship("to") else []
    return " ".join([str(prim.GetPath()), ",".join(ids), value, ",".join(map(str, targets))]).strip()

def digest(folder, names):
    try: stage = Usd.Stage.Open(os.path.join(folder, names[0]))
    except Exception: return None
    return hashlib.sha1("\\n".join(map(line, prims(stage))).encode()).hexdigest()[:8]

jobs = json.load(sys.stdin)
print(json.dumps({
    "version": ".".join(map(str, Usd.GetVersion()[1:])),
    "cases": {name: case(*job) for name, job in jobs["cases"].items()},
    **{family: [digest(*job) for job in jobs[family]] for family in ("random", "specializing")},
}, separators=(",", ":")))
`;

const fromTests = <T>(name: string): Promise<T> => import(new URL(`../tests/support/${name}.ts`, import.meta.url).href);
const { CASES } = await fromTests<{ CASES: Record<string, Files> }>('usd-cases');
const { randomStage } = await fromTests<{ randomStage(seed: number, specializes: boolean): Files }>('usd-random');

const scratch = mkdtempSync(join(tmpdir(), 'helio-usd-'));

function put(files: Files): [folder: string, names: string[]] {
  const folder = mkdtempSync(join(scratch, 'stage-'));
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
  return [folder, Object.keys(files)];
}

try {
  const family = (specializes: boolean) =>
    Array.from({ length: RANDOM_STAGES }, (_, i) => put(randomStage(i + 1, specializes)));
  const cases = Object.fromEntries(Object.entries(CASES).map(([name, files]) => [name, put(files)]));
  const input = JSON.stringify({ cases, random: family(false), specializing: family(true) });
  writeFileSync(
    OUTPUT,
    execFileSync(process.argv[2] ?? 'python', ['-c', PYTHON], { input, maxBuffer: 2 ** 28, stdio: 'pipe' }),
  );
} finally {
  rmSync(scratch, { recursive: true });
}
