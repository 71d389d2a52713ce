/** @jsxImportSource react */
import type { ThreeElements } from '@react-three/fiber';
import { fromThree, type SceneObject } from 'helio-scene/three';
import { useEffect, useState } from 'react';
import type { Object3D } from 'three';

/** In place of `<primitive object={root} />`. */
export function Bridged({ root, ...props }: { root: Object3D } & Omit<ThreeElements['primitive'], 'object'>) {
  const [object, setObject] = useState<SceneObject | null>(null);
  useEffect(() => {
    const adopted = fromThree(root);
    setObject(adopted.object);
    return () => adopted.scene.dispose();
  }, [root]);
  return object && <primitive object={object} {...props} />;
}
