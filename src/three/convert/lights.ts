import { DirectionalLight, Group, PointLight, SpotLight, Vector3 } from 'three';
import type { NodeHandle } from '../../base/handles.ts';
import type { Light } from '../../graph/components/light.ts';
import { WORLD } from '../../kernels/layout.ts';
import { LightList } from '../../view/lighting/light-list.ts';
import type { ViewSettings } from '../../view/view-options.ts';
import type { Viewpoint } from '../../view/viewpoint.ts';
import type { Workshop } from '../../view/workshop.ts';
import type { Sight } from '../draw/sight.ts';
import type { BridgeSettings } from '../options.ts';
import { fitLamp, fitSun } from './shadow-cameras.ts';

const CLASSES = { directional: DirectionalLight, point: PointLight, spot: SpotLight };
type Lamp = DirectionalLight | PointLight | SpotLight;

/** The three.js lights of one type, those with a shadow first, and the node that each stands for; 0 for none. */
interface Bank {
  readonly type: Light['type'];
  readonly lamps: Lamp[];
  readonly nodes: NodeHandle[];
  casterCount: number;
}

const back = /* @__PURE__ */ new Vector3();

/**
 * Shows a scene's lights. three.js compiles every material again when the number of lights changes, so a fixed set
 * of them stands in for those nearest to the camera.
 */
export class ThreeLights extends Group {
  private readonly banks = (Object.keys(CLASSES) as Light['type'][]).map(
    (type): Bank => ({ type, lamps: [], nodes: [], casterCount: 0 }),
  );
  private readonly list: LightList;
  private version = -1;
  private readonly workshop: Workshop;
  private readonly settings: BridgeSettings;

  constructor(workshop: Workshop, settings: BridgeSettings) {
    super();
    this.workshop = workshop;
    this.settings = settings;
    this.list = new LightList(workshop);
  }

  /** The scene must be up to date. */
  follow({ volume, eye }: Sight, layers: number, { shadowDistance }: ViewSettings): void {
    const { graph } = this.workshop;
    if (this.children.length === 0 && (graph.lights.count === 0 || this.settings.maxLights === 0)) return;
    this.list.gather(volume, eye.back, layers);
    for (let b = 0; b < this.banks.length; b++) {
      const bank = this.banks[b];
      if (graph.version !== this.version) this.resize(bank);
      this.assign(bank, eye);
      for (let i = 0; i < bank.lamps.length; i++) this.aim(bank.lamps[i], bank.nodes[i], eye, shadowDistance);
    }
    this.version = graph.version;
    this.updateMatrixWorld(true);
  }

  release(): void {
    for (const { lamps } of this.banks) for (const lamp of lamps.splice(0)) lamp.dispose();
    this.clear();
  }

  private resize(bank: Bank): void {
    const { maxLights, maxShadowLights, shadowMapSize } = this.settings;
    const tally = countLights(this.workshop.graph.lights.values, bank.type);
    const count = Math.min(tally.all, maxLights);
    const casterCount = Math.min(tally.casters, maxShadowLights, count);
    if (count === bank.lamps.length && casterCount === bank.casterCount) return;
    for (const lamp of bank.lamps.splice(0)) lamp.removeFromParent().dispose();
    bank.casterCount = casterCount;
    bank.nodes.length = 0;
    for (let i = 0; i < count; i++) {
      const lamp = new CLASSES[bank.type]();
      lamp.castShadow = i < casterCount;
      lamp.layers.enableAll();
      lamp.shadow.mapSize.setScalar(bank.type === 'point' ? shadowMapSize >> 1 : shadowMapSize);
      if ('target' in lamp) lamp.add(lamp.target).target.position.set(0, 0, -1);
      this.add(lamp);
      bank.lamps.push(lamp);
      bank.nodes.push(0);
    }
  }

  /** Each lamp in turn takes the nearest light that is left; one with a shadow takes a caster before any other. */
  private assign({ type, nodes, casterCount }: Bank, eye: Viewpoint): void {
    const { list } = this;
    const { lights, handles, worlds } = this.workshop.graph;
    nodes.fill(0);
    for (let turn = 0; turn < nodes.length + casterCount; turn++) {
      const slot = turn % nodes.length;
      let least = Infinity;
      let nearest = 0;
      for (let i = 0; i < list.length && nodes[slot] === 0; i++) {
        const node = list.array[i];
        const light = lights.values.get(node) as Light;
        if (light.type !== type || (turn < casterCount && !light.castShadow) || nodes.includes(node)) continue;
        const at = handles.rowOfLive(node) * WORLD + 3;
        let squared = 0;
        for (let axis = 0; axis < 3; axis++) squared += (worlds.values.array[at + axis * 4] - eye.position[axis]) ** 2;
        const rank = type === 'directional' ? -light.intensity : squared;
        if (rank < least) nearest = node;
        least = Math.min(least, rank);
      }
      nodes[slot] ||= nearest;
    }
  }

  private aim(lamp: Lamp, node: NodeHandle, eye: Viewpoint, shadowDistance: number): void {
    const { lights, handles, worlds } = this.workshop.graph;
    const light = lights.values.get(node);
    lamp.intensity = light?.intensity ?? 0;
    lamp.shadow.intensity = light?.castShadow ? 1 : 0;
    if (!light) return;
    const m = worlds.values.array;
    const at = handles.rowOfLive(node) * WORLD;
    lamp.color.fromArray(light.color);
    lamp.position.set(m[at + 3], m[at + 7], m[at + 11]);
    back.set(m[at + 2], m[at + 6], m[at + 10]).normalize();
    if ('target' in lamp) lamp.target.position.copy(back).negate();
    // three.js measures ranges and shadows in its own world.
    const scale = (this.parent as Group).matrixWorld.getMaxScaleOnAxis();
    const { index } = this.workshop;
    if (lamp instanceof DirectionalLight) {
      if (lamp.castShadow) fitSun(lamp, back, index, eye, Math.min(shadowDistance, eye.far), scale);
      return;
    }
    lamp.distance = light.range < Infinity ? light.range * scale : 0;
    lamp.intensity *= scale * scale;
    if (lamp instanceof SpotLight) {
      lamp.angle = light.outerAngle;
      lamp.penumbra = 1 - light.innerAngle / light.outerAngle;
    }
    if (lamp.castShadow) fitLamp(lamp, index, scale);
  }
}

const tally = { type: '', all: 0, casters: 0 };

function countLight({ type, castShadow }: Light): void {
  if (type !== tally.type) return;
  tally.all++;
  if (castShadow) tally.casters++;
}

/** The result is reused. */
function countLights(lights: ReadonlyMap<NodeHandle, Light>, type: Light['type']): typeof tally {
  tally.type = type;
  tally.all = tally.casters = 0;
  lights.forEach(countLight);
  return tally;
}
