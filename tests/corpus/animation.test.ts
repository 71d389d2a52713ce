// Every file that is skinned, morphed or animated, beside three.js: at rest, through each clip, and through a cross-fade.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { NodeIO } from '@gltf-transform/core';
import { ALL_EXTENSIONS } from '@gltf-transform/extensions';
import draco from 'draco3dgltf';
import { Scene } from 'helio-scene';
import { animationsOf, getWorldVertices } from 'helio-scene/animation';
import { loadGltf } from 'helio-scene/gltf';
import { MeshoptDecoder } from 'meshoptimizer';
import { AnimationMixer, AnimationUtils, Box3, LoopOnce, Vector3 } from 'three';
import { GLTFLoader } from 'three/examples/jsm/loaders/GLTFLoader.js';
import { expect, test } from 'vitest';
import { expectNear } from '../support/characters.ts';
import { helio } from '../support/cli-run.ts';
import { nodesInOrder } from '../support/describe-scene.ts';
import { splitGlb } from '../support/gltf-builder.ts';

const CORPUS = join(import.meta.dirname, '../../../shared/corpus/gltf');

function read(file) {
  const bytes = readFileSync(join(CORPUS, file));
  return file.endsWith('.glb') ? splitGlb(bytes) : { json: JSON.parse(String(bytes)) };
}

const files = readdirSync(CORPUS, { recursive: true }).filter((file) => {
  if (!/\.(gltf|glb)$/.test(file)) return false;
  const { animations, skins, meshes = [] } = read(file).json;
  return animations || skins || meshes.some((mesh) => mesh.primitives.some((each) => each.targets));
});

/** In Node, three.js can read neither images, nor Draco, nor the files beside a file. */
async function plainGlb(path) {
  const decoders = { 'draco3d.decoder': await draco.createDecoderModule(), 'meshopt.decoder': MeshoptDecoder };
  const io = new NodeIO().registerExtensions(ALL_EXTENSIONS).registerDependencies(decoders);
  const document = await io.read(path);
  const root = document.getRoot();
  for (const texture of root.listTextures()) texture.dispose();
  for (const extension of root.listExtensionsUsed())
    if (/compression/.test(extension.extensionName)) extension.dispose();
  for (const accessor of root.listAccessors()) accessor.setBuffer(root.listBuffers()[0]);
  for (const buffer of root.listBuffers().slice(1)) buffer.dispose();
  return new Uint8Array(await io.writeBinary(document)).buffer;
}

/** Both readings of a file, and a check that they stand alike. */
async function openBoth(file) {
  const path = join(CORPUS, file);
  const asset = await loadGltf(path);
  const scene = new Scene();
  const root = scene.instantiate(asset);
  const nodes = nodesInOrder(scene, [root]).slice(1);

  const gltf = await new GLTFLoader().parseAsync(await plainGlb(path), '');
  const objects = await Promise.all(
    Array.from(asset.content.nodes.sourceIndex, (i) => gltf.parser.getDependency('node', i)),
  );
  gltf.scene.updateMatrixWorld(true);
  const box = new Box3().setFromObject(gltf.scene, true);
  const tolerance = 1e-5 * box.getSize(new Vector3()).length();

  function expectAlike(slack = 1) {
    gltf.scene.updateMatrixWorld(true);
    for (const [i, node] of nodes.entries()) {
      const { elements } = objects[i].matrixWorld;
      expectNear(
        scene.getWorldMatrix(node),
        elements,
        slack * Math.max(tolerance, 1e-5 * Math.max(...elements.map(Math.abs))),
      );
      const meshes = objects[i].isMesh
        ? [objects[i]]
        : objects[i].children.filter((each) => each.isMesh && !objects.includes(each));
      expect(meshes.length).toBe(scene.getMesh(node) ? scene.meshes.get(scene.getMesh(node)).primitives.length : 0);
      const bounds = meshes.length > 0 && scene.getWorldBounds(node);
      for (const [primitive, mesh] of meshes.entries()) {
        const theirs = Array.from({ length: mesh.geometry.attributes.position.count }, (_, vertex) =>
          mesh.getVertexPosition(vertex, new Vector3()).applyMatrix4(mesh.matrixWorld).toArray(),
        );
        const ours = getWorldVertices(scene, node, primitive);
        expectNear(ours, theirs.flat(), slack * tolerance);
        expect(
          ours.find((value, k) => value < bounds.min[k % 3] - tolerance || value > bounds.max[k % 3] + tolerance),
        ).toBe(undefined);
      }
    }
  }
  return { scene, root, asset, gltf, box, tolerance, expectAlike };
}

test('the corpus has its files', () => {
  expect(files.length).toBeGreaterThanOrEqual(16);
});

test.each(files)('%s has the poses and vertices that three.js gives', async (file) => {
  const { scene, root, asset, gltf, box, tolerance, expectAlike } = await openBoth(file);
  expect(asset.warnings).toEqual([]);
  expectAlike();
  const { bounds } = JSON.parse((await helio('inspect', join(CORPUS, file), '--json')).stdout);
  expectNear([...bounds.min, ...bounds.max], [...box.min, ...box.max], tolerance);

  const animations = animationsOf(scene);
  const mixer = new AnimationMixer(gltf.scene);
  for (const [i, clip] of gltf.animations.entries()) {
    mixer.stopAllAction();
    mixer.clipAction(clip).setLoop(LoopOnce).play().clampWhenFinished = true;
    animations.play(root, animations.get(root).clips[i], { loop: false });
    for (const share of [0, 0.137, 0.29, 0.41, 1]) {
      mixer.update(clip.duration * share);
      scene.update(clip.duration * share);
      // These have turns that were quantised, or written as 0.707. three.js does not bring them to length 1.
      expectAlike(/Meshopt|AnimatedTriangle|SimpleSkin/.test(file) ? 20 : 1);
    }
  }
  scene.dispose();
});

test('the fox cross-fades, and takes an additive clip, as in three.js', async () => {
  const { scene, root, gltf, expectAlike } = await openBoth('Fox/Fox.glb');
  const animations = animationsOf(scene);
  expect(animations.clipNames(root)).toEqual(['Survey', 'Walk', 'Run']);
  const mixer = new AnimationMixer(gltf.scene);
  const [survey, walk, run] = gltf.animations;
  const step = (dt) => {
    mixer.update(dt);
    scene.update(dt);
    expectAlike();
  };
  mixer.clipAction(walk).play();
  animations.play(root, 'Walk');
  step(1);
  mixer.clipAction(run).play().crossFadeFrom(mixer.clipAction(walk), 0.5);
  animations.play(root, 'Run', { fade: 0.5 });
  for (const dt of [0.1, 0.25, 0.3]) step(dt);
  mixer.clipAction(AnimationUtils.makeClipAdditive(survey.clone())).setEffectiveWeight(0.7).play();
  animations.play(root, 'Survey', { additive: true, weight: 0.7 });
  for (const dt of [0.4, 1.3]) step(dt);
});
