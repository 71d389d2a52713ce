// Runs in Chromium. Each export draws things with plain three.js and through the bridge.
import { fromThree } from 'helio-scene/three';
import * as THREE from 'three';
import { Reflector } from 'three/examples/jsm/objects/Reflector.js';
import { EffectComposer } from 'three/examples/jsm/postprocessing/EffectComposer.js';
import { RenderPass } from 'three/examples/jsm/postprocessing/RenderPass.js';
import { pass, positionLocal } from 'three/tsl';
import * as WEBGPU from 'three/webgpu';
import { lookFrom, makeRenderer, makeSun, type RendererName, rendererOf, SIZE, shoot, warmUp } from './studio.page.ts';
import { buildZoo } from './zoo.ts';

interface Take {
  scene: THREE.Scene;
  /** What stands in the scene: the tree's parent, or the bridge. */
  top: THREE.Object3D;
  edit(name: string, change: (object: THREE.Object3D) => void): void;
  shot(name: string, draw: THREE.Camera | (() => void)): Promise<void>;
}

/** Runs one script on a tree, and again on the same tree adopted, and pairs their pictures. */
async function film(renderer, build: () => THREE.Object3D, script: (take: Take) => Promise<void>, lights = []) {
  const pairs = new Map<string, object>();
  const scene = new THREE.Scene().add(new THREE.AmbientLight(0xffffff, 0.5), ...lights);
  for (const way of ['plain', 'bridged']) {
    const root = build();
    const bridge = way === 'bridged' ? fromThree(root).object : null;
    const top = bridge ?? new THREE.Group().add(root);
    scene.add(top);
    await script({
      scene,
      top,
      edit(name, change) {
        change(root.getObjectByName(name));
        bridge?.pull(root.getObjectByName(name));
      },
      async shot(name, draw) {
        const picture = await shoot(renderer, draw.isCamera ? () => renderer.render(scene, draw) : draw);
        pairs.set(name, { name, ...pairs.get(name), [way]: picture });
      },
    });
    scene.remove(top);
  }
  return [...pairs.values()];
}

export async function zoo(name: RendererName) {
  const renderer = await rendererOf(name);
  // Of the application's own, between the adopted panes.
  const glass = new THREE.MeshLambertMaterial({ color: 0xff2020, transparent: true, opacity: 0.6, depthWrite: false });
  const pane = new THREE.Mesh(new THREE.BoxGeometry(3, 1, 0.1), glass);
  pane.position.set(0.3, 1.5, -1.3);
  const script = async ({ scene, top, edit, shot }: Take) => {
    const camera = lookFrom([2, 8, 12]);
    const above = lookFrom([0, 12, 0.1], [0, 0, 0], new THREE.OrthographicCamera(-6, 6, 6, -6, 1, 30));
    await warmUp(renderer, scene, camera);
    await shot('at rest', camera);
    edit('arm1', (arm) => arm.position.set(-1, 1.2, 4.5));
    edit('arm0', (arm) => arm.scale.set(1, -1, 1));
    edit('cloud0', (cloud) => cloud.position.setX(2));
    edit('hidden1', (mesh) => Object.assign(mesh, { visible: true }));
    edit('die0', (die) => Object.assign(die, { material: die.material[1] }));
    await shot('edited', camera);
    await shot('from behind', lookFrom([-3, 3, -7], [0, 1, 0], camera));
    camera.layers.enable(3);
    await shot('with a layer', lookFrom([2, 8, 12], [0, 0, 0], camera));
    edit('wedge3', ({ material }) => Object.assign(material, { transparent: true, opacity: 0.5, needsUpdate: true }));
    await shot('a material turned blended', camera);
    await shot('two cameras in a frame', () => {
      renderer.setScissorTest(true);
      for (const [i, each] of [camera, above].entries()) {
        renderer.setScissor((i * SIZE) / 2, 0, SIZE / 2, SIZE);
        renderer.render(scene, each);
      }
      renderer.setScissorTest(false);
    });
    top.rotation.y = 0.5;
    top.scale.set(-0.8, 0.8, 0.8);
    await shot('moved and mirrored as a whole', camera);
  };
  return film(renderer, buildZoo, script, [makeSun([10, 20, 8], 9), pane]);
}

function buildRow(material: THREE.Material, at = 0): THREE.Object3D {
  const root = new THREE.Group();
  const geometry = new THREE.BoxGeometry();
  for (let i = 0; i < 1200; i++) {
    const mesh = Object.assign(new THREE.Mesh(geometry, material), { name: `box${i}` });
    root.add(mesh);
    mesh.position.set(at + ((i % 40) - 20) * 0.2, (Math.floor(i / 40) - 15) * 0.2, 0);
    mesh.scale.setScalar(0.15);
  }
  return root;
}

/** Materials whose code reads the object's own space. Each would be wrong as instances. */
export async function ownShaders(name: RendererName) {
  const renderer = await rendererOf(name);
  const materials = [];
  if (renderer.isWebGPURenderer) {
    materials.push(Object.assign(new WEBGPU.MeshBasicNodeMaterial(), { positionNode: positionLocal.mul(0.6) }));
  } else {
    const vertexShader = 'void main() { gl_Position = projectionMatrix * modelViewMatrix * vec4(position, 1.); }';
    materials.push(new THREE.ShaderMaterial({ vertexShader }), new THREE.MeshBasicMaterial());
    materials[1].onBeforeCompile = (shader) => {
      const lean = 'vec3 transformed = position * (1. + modelMatrix[3].x * .3);';
      shader.vertexShader = shader.vertexShader.replace('#include <begin_vertex>', lean);
    };
  }
  const pairs = [];
  for (const material of materials) {
    const script = ({ shot }: Take) => shot(material.type, lookFrom([0.3, 0.2, 1.5]));
    pairs.push(...(await film(renderer, () => buildRow(material), script)));
  }
  return pairs;
}

export async function manyInstances(name: RendererName) {
  const renderer = await rendererOf(name);
  const material = new THREE.MeshNormalMaterial();
  const script = async ({ scene, edit, shot }: Take) => {
    const camera = lookFrom([0, 0, 1]);
    await shot('a few', camera);
    await shot('some', lookFrom([1, 0, 2], [1, 0, 0], camera));
    await shot('all', lookFrom([0, 0, 9], [0, 0, 0], camera));
    for (let frame = 0; frame < 2; frame++) {
      for (let i = frame; i < 1200; i += 97) edit(`box${i}`, (box) => box.scale.setScalar(0.6));
      await shot(`after edit ${frame}`, camera);
    }
    if (renderer.isWebGPURenderer) {
      const Pipeline = WEBGPU.RenderPipeline ?? WEBGPU.PostProcessing;
      await shot('as a pass', () => new Pipeline(renderer, pass(scene, camera).bgra).render());
      return;
    }
    const eyes = [-3, 3].map((x, i) => {
      const viewport = new THREE.Vector4((i * SIZE) / 2, 0, SIZE / 2, SIZE);
      return Object.assign(lookFrom([x, 0, 2], [x, 0, 0]), { viewport });
    });
    // Older versions cull by the array's own frustum.
    await shot('an array of cameras', lookFrom([0, 0, 20], [0, 0, 0], new THREE.ArrayCamera(eyes)));
    const mirror = new Reflector(new THREE.PlaneGeometry(9, 9), {
      textureWidth: SIZE,
      textureHeight: SIZE,
      multisample: 0,
    });
    scene.add(mirror.translateZ(-2));
    await shot('in a mirror, drawn within the frame', lookFrom([5, 0, -0.5], [0, 0, -2]));
    scene.remove(mirror);
    const composer = new EffectComposer(renderer);
    composer.addPass(new RenderPass(scene, camera, new THREE.MeshBasicMaterial({ color: 0x80ff00 })));
    await shot('in a composer, with an override', () => composer.render());
  };
  const pairs = await film(renderer, () => buildRow(material), script);
  // `WebGPURenderer` multiplies the camera's matrix in floats, with or without the bridge.
  if (renderer.isWebGPURenderer) return pairs;
  const far = ({ shot }: Take) => shot('far from the origin', lookFrom([6e6 + 0.3, 0.2, 2], [6e6, 0, 0]));
  return [...pairs, ...(await film(renderer, () => buildRow(material, 6e6), far))];
}

/** The counters before a tree is adopted, while it is drawn, and after the bridge is disposed of. */
export async function counters(name: RendererName) {
  const renderer = await makeRenderer(name);
  renderer.shadowMap.enabled = false;
  const texture = () => Object.assign(new THREE.DataTexture(new Uint8Array(4).fill(255), 1, 1), { needsUpdate: true });
  const own = new THREE.Mesh(new THREE.BoxGeometry(), new THREE.MeshBasicMaterial({ map: texture() }));
  const scene = new THREE.Scene().add(own);
  const camera = lookFrom([0, 0, 9]);
  const read = async () => {
    await shoot(renderer, () => renderer.render(scene, camera));
    return { ...renderer.info.memory };
  };
  const before = await read();
  const root = buildRow(new THREE.MeshBasicMaterial({ map: texture() }));
  root.add(own.clone(), own.clone(), new THREE.InstancedMesh(new THREE.PlaneGeometry(), own.material, 2));
  const adopted = fromThree(root);
  const { geometries, materials, meshes, textures } = adopted.scene;
  const image = { width: 1, height: 1, pixels: new Uint8Array(4).fill(255) };
  const material = materials.create({
    unlit: true,
    baseColorTexture: { texture: textures.create({ image }), rotation: 1 },
  });
  const geometry = geometries.create({ positions: [0, 0, 0, 1, 0, 0, 0, 1, 0], uvs: [0, 0, 1, 0, 0, 1] });
  const mesh = meshes.create({ primitives: [{ geometry, material }] });
  for (let i = 0; i < 3; i++) adopted.scene.setHighlight(adopted.scene.createNode({ mesh }), [1, 0, 0, i && 0.5]);
  scene.add(adopted.object);
  const during = await read();
  adopted.object.dispose();
  const after = await read();
  renderer.dispose();
  return { before, during, after };
}

/** Hits of some rays on the zoo, plain and bridged. */
export function rays() {
  return ['plain', 'bridged'].map((way) => {
    const root = buildZoo();
    // The bridge does not hit what is hidden, and three.js does.
    root.remove(root.getObjectByName('hidden0'), root.getObjectByName('hidden1'));
    const top = way === 'plain' ? new THREE.Group().add(root) : fromThree(root).object;
    top.scale.setScalar(1.2);
    top.rotation.y = 0.2;
    top.updateMatrixWorld();
    const camera = lookFrom([2, 8, 12]);
    const raycaster = new THREE.Raycaster();
    raycaster.params.Line.threshold = raycaster.params.Points.threshold = 0.15;
    return Array.from({ length: 900 }, (_, i) => {
      raycaster.setFromCamera(new THREE.Vector2((i % 30) / 15 - 0.99, Math.floor(i / 30) / 15 - 0.99), camera);
      raycaster.layers.mask = i % 2 ? 1 : 9;
      return raycaster
        .intersectObject(top)
        .map(({ object, distance, face, faceIndex, index, uv, node }) => {
          const normal = face?.normal.clone().transformDirection(object.matrixWorld).toArray();
          const numbers = [distance, ...(uv?.toArray() ?? []), ...(normal ?? [])].map((x) => (x + 1e-7).toFixed(4));
          const name = way === 'plain' ? object.name : top.scene.getName(node);
          return `${name} ${object.name} ${faceIndex} ${index} ${face?.materialIndex} ${numbers}`;
        })
        .sort();
    });
  });
}
