// A three.js tree with one of each thing that a bridge could get wrong. Most come in twos, which is what gets instanced.
import * as THREE from 'three';

export function buildZoo(): THREE.Group {
  const root = new THREE.Group();
  root.position.set(0.1, 0, 0.2);
  const add = (name: string, object, position: number[], parent: THREE.Object3D = root) => {
    object.position.fromArray(position);
    parent.add(Object.assign(object, { name, castShadow: true, receiveShadow: true }));
    return object;
  };
  const box = new THREE.BoxGeometry();
  // Not the same as its mirror image.
  const wedge = new THREE.ConeGeometry(0.7, 1.4, 5).rotateZ(0.6);
  const lit = (color: number, more = {}) => new THREE.MeshLambertMaterial({ color, ...more });
  const [red, green, grey] = [lit(0xff4030), lit(0x40d060), lit(0xc0c0c0)];

  add('floor', new THREE.Mesh(new THREE.BoxGeometry(14, 0.2, 14), grey), [0, -0.1, 0]).castShadow = false;
  for (let i = 0; i < 4; i++) {
    const arm = add(`arm${i}`, new THREE.Group(), [-4.5 + i * 1.6, 0.8, 3]);
    arm.scale.x = i < 2 ? 1 : -1;
    add(`wedge${i}`, new THREE.Mesh(wedge, red), [0, 0, 0], arm).rotation.y = i;
  }
  for (let i = 0; i < 2; i++) {
    const squeeze = add(`squeeze${i}`, new THREE.Object3D(), [2.5 + i * 2, 1, 3]);
    squeeze.scale.set(0.5, 1.8, 1);
    add(`sheared${i}`, new THREE.Mesh(wedge, green), [0, 0, 0], squeeze).rotation.z = 0.8;
    add(`die${i}`, new THREE.Mesh(box, [red, green, grey, red, green, grey]), [
      -4 + i * 1.5,
      0.5,
      0.5,
    ]).rotation.y = 0.7;
    add(`cloud${i}`, new THREE.Mesh(box, green), [5 + i * 3, 10, 9]).scale.setScalar(1.5);
    add(`layered${i}`, new THREE.Mesh(box, red), [4, 0.5, -3 + i * 2]).layers.set(3);
    add(`hidden${i}`, new THREE.Mesh(box, red), [0, 3, i]).visible = false;
  }
  const panes = [0x2060ff, 0xffe020].map((color) => lit(color, { transparent: true, opacity: 0.6, depthWrite: false }));
  for (const i of [2, 0, 3, 1]) {
    const pane = add(`pane${i}`, new THREE.Mesh(box, panes[i % 2]), [0.2 * i, 1.2, -i]);
    pane.scale.set(2, 2, 0.1);
    pane.castShadow = false;
  }
  add('late', new THREE.Mesh(box, panes[1]), [-1, 1.6, -4]).renderOrder = 0.5;
  const overlay = add('overlay', Object.assign(new THREE.Group(), { renderOrder: 2 }), [-3, -1, -2]);
  const xray = new THREE.MeshBasicMaterial({ color: 0xff00ff, depthTest: false });
  const [edges, ink] = [new THREE.EdgesGeometry(box), new THREE.LineBasicMaterial({ color: 0 })];
  for (let i = 0; i < 2; i++) {
    add(`xray${i}`, new THREE.Mesh(box, xray), [-i * 1.5, 0, 0], overlay).castShadow = false;
    add(`edges${i}`, new THREE.LineSegments(edges, ink), [2 + i * 1.5, 0.6, 0.5]).castShadow = false;
    add(`strip${i}`, new THREE.Line(wedge, ink), [-5 + i * 2, 3, -3]).castShadow = false;
  }
  add('dots', new THREE.Points(wedge, new THREE.PointsMaterial({ size: 0.2 })), [2, 3, -3]).castShadow = false;
  const lamp = add('lamp', new THREE.PointLight(0xffd0a0, 12, 12), [0, 1.8, -1.5], root.getObjectByName('arm1'));
  lamp.shadow.mapSize.setScalar(64);
  lamp.shadow.bias = -0.01;
  return root;
}
