/** @jsxImportSource react */
// A field of three.js meshes in React Three Fiber, drawn through the bridge. A click hides the pillar under it.
import { Canvas, type ThreeEvent, useFrame } from '@react-three/fiber';
import type { NodeIntersection, SceneObject } from 'helio-scene/three';
import { StrictMode } from 'react';
import { createRoot } from 'react-dom/client';
import { BoxGeometry, Group, Mesh, MeshLambertMaterial } from 'three';
import { Bridged } from './fiber-bridged.tsx';

/** Stands in for what `useLoader(GLTFLoader, url).scene` would give. */
function buildField(side: number): Group {
  const field = new Group();
  const geometry = new BoxGeometry(0.8, 1, 0.8);
  const materials = [0xe0a030, 0x3080d0].map((color) => new MeshLambertMaterial({ color }));
  for (let i = 0; i < side * side; i++) {
    const [x, z] = [(i % side) - (side >> 1), Math.floor(i / side) - (side >> 1)];
    const pillar = new Mesh(geometry, materials[(x + z) & 1]);
    pillar.name = `Pillar ${x}, ${z}`;
    pillar.position.set(x, Math.sin(x / 4) * Math.sin(z / 4) - 0.5, z);
    field.add(pillar);
  }
  return field;
}

const field = buildField(Number(new URLSearchParams(location.search).get('side') ?? 300));

function hideClicked(event: ThreeEvent<MouseEvent> & NodeIntersection): void {
  event.stopPropagation();
  (event.eventObject as SceneObject).scene.setVisible(event.node, false);
  console.info(`Hid ${event.object.name}`);
}

function DrawCount() {
  useFrame(({ gl }) => {
    document.title = `${gl.info.render.calls} draws, ${gl.info.render.triangles} triangles`;
  });
  return null;
}

createRoot(document.getElementsByTagName('main')[0]).render(
  <StrictMode>
    <Canvas camera={{ position: [0, 14, 16], fov: 50 }}>
      <ambientLight intensity={1} />
      <directionalLight position={[3, 5, 2]} intensity={2} />
      <Bridged root={field} onClick={hideClicked} />
      <DrawCount />
    </Canvas>
  </StrictMode>,
);
