// A material's own WGSL, which keeps instancing, light, shadows and picking.

import { planeGeometry } from 'helio-scene/shapes';
import { describe, expect, test, vi } from 'vitest';
import { flat, square, stage, useRenderer } from '../support/gpu.ts';
import { codes, DOWN, gltfRadiance, linearPictures, RAW, yard } from '../support/gpu-light.ts';
import { BLACK, expectPixel, GREEN, pixelAt, RED } from '../support/gpu-pixels.ts';

const onError = vi.fn();
const gpu = useRenderer({ ...RAW, shadowMapSize: 256, onError });
const draw = linearPictures(gpu);
const shade = (body, parameters = {}) => ({
  code: `fn shade(surface: ptr<function, Surface>) {\n${body}\n}`,
  parameters,
});

describe.each(['cpu', 'gpu'])('culled by the %s', (culling) => {
  test('four nodes that the code colours by their place are one draw', async () => {
    const { scene, view, meshOf } = stage();
    const shader = shade(
      'surface.baseColor *= vec4f(surface.world.x / 4 + 0.5, surface.local.x + 0.5, surface.uv.y, 1);',
    );
    const mesh = meshOf(square(0.5), flat([1, 1, 0.5], { shader }));
    for (const x of [-1.5, -0.5, 0.5, 1.5]) scene.createNode({ mesh, position: [x, 0, 0] });
    const image = await draw(view, { culling, occlusion: false });
    for (const x of [0, 5, 10, 15]) expectPixel(image, x, 8, codes([(x + 0.5) / 16, ((x % 4) + 0.5) / 4, 0.625 / 2]));
    expect(gpu.renderer.stats).toMatchObject({ drawCount: 1, instanceCount: 4 });
  });

  test('what the code moves into view is drawn, given a margin', async () => {
    const { scene, view, add } = stage();
    const shader = { code: 'fn displace(vertex: Vertex) -> vec3f { return vertex.worldFromLocal * vec3f(-3, 0, 0); }' };
    add(square(0.5), flat([1, 0, 0], { shader }), { position: [6, 0, 0], scale: [2, 2, 2] });
    expectPixel(await draw(view, { culling }), 8, 8, BLACK);
    scene.materials.update(scene.materials.handles()[0], { shader: { ...shader, margin: 3 } });
    expectPixel(await draw(view, { culling }), 8, 8, RED);
  });

  test('a shadow and a pick follow the vertices that the code moves, and the holes that it cuts', async () => {
    const { scene, view, add, ground } = yard();
    scene.createNode({ quaternion: DOWN, light: { type: 'directional', intensity: 3, castShadow: true } });
    const { code } = shade('surface.baseColor.a = f32(surface.local.z < 0);');
    const shader = {
      code: `${code}\nfn displace(vertex: Vertex) -> vec3f { return parameters.by; }`,
      parameters: { by: [4, 0, 0] },
    };
    const roof = add(planeGeometry({ width: 4, depth: 4 }), { alphaMode: 'mask', shader }, { position: [0, 5, 0] });
    /** At x = 0.5 and 4.5 on the solid half, and at 4.5 on the half that is cut. */
    const places = [
      [8, 6],
      [12, 6],
      [12, 9],
    ];
    const image = await draw(view, { culling });
    expect(places.map((place) => pixelAt(image, ...place)[0] > 200)).toEqual([true, false, true]);

    view.setCamera({ projection: 'orthographic', position: [0, 9, 0], quaternion: DOWN, height: 16 });
    const hits = await Promise.all(places.map((place) => gpu.renderer.pick(view, ...place)));
    expect(hits.map(({ node }) => node)).toEqual([ground, roof, ground]);
  });
});

test('the finish that the code sets is lit as a material with that finish is', async () => {
  const { scene, view, add } = stage();
  scene.createNode({ light: { type: 'directional', intensity: 0.5 } });
  const body = `surface.baseColor = vec4f(0.8, 0.4, 0.1, 1); surface.metallic = 0.5; surface.roughness = 0.6;
    surface.normal = vec3f(0.28, 0, 0.96); surface.emissive = vec3f(0, 0, 0.25);`;
  add(square(), { shader: shade(body) });
  const lit = gltfRadiance(
    { baseColor: [0.8, 0.4, 0.1], metallic: 0.5, roughness: 0.6 },
    [0.28, 0, 0.96],
    [0, 0, 1],
    [0, 0, 1],
  );
  expectPixel(await draw(view), 8, 8, codes(lit.map((value, i) => value / 2 + (i === 2 ? 0.25 : 0))));
});

test("the code may read the material's textures, and use the names that the renderer does", async () => {
  const { scene, view, add } = stage();
  const texture = scene.textures.create({ image: { width: 1, height: 1, pixels: Uint8Array.of(51, 102, 204, 255) } });
  const { code } = shade(
    'surface.baseColor = direction(textureSample(occlusionTexture, occlusionSampler, surface.uv));',
  );
  const own =
    'const PI = 1.0; struct Light { a: f32 } fn direction(camera: vec4f) -> vec4f { return camera.bgra * PI; }';
  add(square(), flat([1, 1, 1], { occlusionTexture: { texture }, shader: { code: `${own}\n${code}` } }));
  expectPixel(await draw(view), 8, 8, [204, 102, 51, 255]);
});

test('a change of parameters compiles nothing', async () => {
  const { scene, view, add } = stage();
  const shader = shade('surface.baseColor = vec4f(parameters.red, parameters.rest, 1);', { red: 1, rest: [0, 0] });
  const [{ material }] = scene.meshes.get(scene.getMesh(add(square(), flat([1, 1, 1], { shader })))).primitives;
  expectPixel(await draw(view), 8, 8, RED);
  const compiles = ['createShaderModule', 'createRenderPipelineAsync'].map((name) =>
    vi.spyOn(gpu.renderer.device, name),
  );
  scene.materials.update(material, { shader: { ...shader, parameters: { red: 0.2, rest: [0.4, 0.6] } } });
  expectPixel(await draw(view), 8, 8, codes([0.2, 0.4, 0.6]));
  for (const spy of compiles) expect(spy).not.toHaveBeenCalled();
  vi.restoreAllMocks();
});

test('code that does not compile is named with its line, once, and spoils nothing else', async () => {
  const { renderer } = gpu;
  const { scene, view, add } = stage();
  const broken = add(square(0.5), flat([0, 1, 0], { name: 'Lava', shader: shade('  glow();') }), {
    position: [-1, 0, 0],
  });
  const sound = add(square(0.5), flat([1, 0, 0]), { position: [1, 0, 0] });
  const message = /^INVALID_ARGUMENT: .*"Lava" does not compile: line 2, column 3: .*glow/;
  await expect(draw(view)).rejects.toThrow(message);

  const target = renderer.device.createTexture({ size: [16, 16], format: 'rgba8unorm', usage: 0x10 });
  for (let i = 0; i < 2; i++) expect(renderer.render(view, { target }).drawCount).toBe(1);
  expect(await renderer.explain(view, broken)).toMatchObject({ drawn: false, reason: 'shader-failed' });
  expect(await renderer.explain(view, sound)).toMatchObject({ drawn: true });
  expect(onError.mock.calls).toEqual([[expect.objectContaining({ message: expect.stringMatching(message) })]]);

  scene.materials.update(scene.meshes.get(scene.getMesh(broken)).primitives[0].material, { shader: shade('') });
  expectPixel(await draw(view), 4, 8, GREEN);
});
