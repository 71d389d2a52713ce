import { checkBoolean, checkColor, checkObject, checkString } from '../base/arguments.ts';
import { HelioError } from '../base/errors.ts';
import type { MaterialHandle, MeshHandle, NodeHandle } from '../base/handles.ts';
import { checkJsonObject, type JsonObject } from '../base/json.ts';
import { type CameraOptions, makeCamera } from './components/camera.ts';
import { type LightOptions, makeLight } from './components/light.ts';
import { type MeshRendererOptions, makeMeshRenderer } from './components/mesh-renderer.ts';
import type { Drawable } from './drawable.ts';
import type { Graph } from './graph.ts';
import { assertVec3, unitQuaternion } from './poses.ts';
import { INHERITED_AT_ONCE, setEnabled, setVisible } from './visibility.ts';

/** All are optional. The settings of a mesh renderer need a `mesh`. */
export interface NodeOptions extends Omit<MeshRendererOptions, 'mesh' | 'material'> {
  /** Siblings may share one. Default: `''`. */
  name?: string;
  /** A persistent id, unique in the scene. Default: a generated one. */
  id?: string;
  /** The node goes after its siblings. Default: null, which makes a root. */
  parent?: NodeHandle | null;
  /** In the parent's space. Default: its origin. */
  position?: ArrayLike<number>;
  /** x, y, z, w, of any length but zero. Default: no turn. */
  quaternion?: ArrayLike<number>;
  /** Along the node's own axes. Default: 1 on each. */
  scale?: ArrayLike<number>;
  /** False hides the node with its subtree. Default: true. */
  visible?: boolean;
  /** False hides the subtree, and stops the scripts, animations, bodies and triggers in it. Default: true. */
  enabled?: boolean;
  /** Goes to `scene.metadata`. */
  metadata?: JsonObject;
  /** What the node draws. Default: null. */
  mesh?: MeshHandle | null;
  /** Stands in for the mesh's materials. */
  material?: MaterialHandle | null;
  /** Multiplies the base colour, without splitting a draw. */
  color?: ArrayLike<number>;
  /** Goes to `scene.cameras`. */
  camera?: CameraOptions;
  /** Goes to `scene.lights`. */
  light?: LightOptions;
}

const ORIGIN = /* @__PURE__ */ new Float64Array([0, 0, 0]);
const NO_TURN = /* @__PURE__ */ new Float64Array([0, 0, 0, 1]);
const UNIT = /* @__PURE__ */ new Float64Array([1, 1, 1]);

/** Checks every option, and takes all the memory it needs, before it changes anything. The caller records it. */
export function createNode(graph: Graph, options: NodeOptions): NodeHandle {
  const { name, parent, position = ORIGIN, quaternion = NO_TURN, scale = UNIT } = checkObject('options', options);
  graph.assertLive();
  const parentRow = parent == null ? 0 : graph.handles.row(parent, 'parent');
  if (name !== undefined) checkString('name', name);
  assertVec3('position', position);
  assertVec3('scale', scale);
  const turn = unitQuaternion('quaternion', quaternion);
  const { id, visible, enabled, color, camera, light, metadata } = options;
  const rare = id !== undefined || visible !== undefined || enabled !== undefined || color !== undefined;
  const hasComponent = camera !== undefined || light !== undefined || metadata !== undefined;
  const finish = rare || hasComponent ? checkRareOptions(graph, options) : null;
  reserveNodes(graph, 1);
  const drawable = acquireDrawable(graph, options);

  const row = addRow(graph, parentRow, name, drawable);
  const { poses } = graph;
  poses.setPosition(row, position, 0);
  poses.setQuaternion(row, turn, 0);
  poses.setScale(row, scale, 0);
  const node = graph.handles.handleOfRow.array[row];
  if (finish !== null) finish(node, row);
  return node;
}

export function reserveNodes(graph: Graph, count: number): void {
  graph.rows.reserve(count);
  graph.handles.reserve(count);
}

/** Adds a node for which there is room, as the last child of `parent`. The caller writes its pose. */
export function addRow(
  graph: Graph,
  parent: number,
  name: string | undefined,
  drawable: Drawable | null,
  revived: NodeHandle = 0,
): number {
  const row = graph.rows.takeAfter(parent);
  if (revived === 0) graph.handles.issue(row);
  else graph.handles.bind(revived, row);
  graph.hierarchy.link(row, parent, 0);
  if (name !== undefined) graph.names.assign(row, name);
  graph.names.joined(row);
  const flags = graph.poses.flags.array;
  flags[row * 2] = 0;
  flags[row * 2 + 1] = flags[parent * 2 + 1] & INHERITED_AT_ONCE;
  if (drawable !== null) graph.meshRenderers.assign(row, drawable);
  if (graph.colors.inUse) graph.colors.clear(row);
  if (graph.highlights.inUse) graph.highlights.clear(row);
  if (graph.chunks?.inUse) graph.chunks.inherit(row);
  graph.plugs.display?.linked(row);
  graph.plugs.highlights?.linked(row);
  graph.worlds.markDirty(row);
  graph.plugs.changes?.created(row);
  return row;
}

function acquireDrawable(graph: Graph, options: NodeOptions): Drawable | null {
  const { mesh, material = null, materials, layers, renderOrder, castShadow, pickable, mobility } = options;
  const plain = (materials ?? layers ?? renderOrder ?? castShadow ?? pickable ?? mobility) === undefined;
  if (mesh == null) {
    if (plain && material === null) return null;
    const settings = 'material, materials, layers, renderOrder, castShadow, pickable and mobility';
    throw new HelioError('INVALID_ARGUMENT', `${settings} say how a mesh is drawn, but the node has no mesh`);
  }
  if (plain) return graph.drawables.acquirePlain(mesh, material);
  return graph.drawables.acquire(makeMeshRenderer({ ...options, mesh }));
}

/** Returns the function that applies them. */
function checkRareOptions(graph: Graph, options: NodeOptions): (node: NodeHandle, row: number) => void {
  const { id, visible = true, enabled = true } = options;
  if (id !== undefined) graph.ids.checkFree(id);
  checkBoolean('visible', visible);
  checkBoolean('enabled', enabled);
  const metadata = options.metadata === undefined ? null : checkJsonObject('metadata', options.metadata);
  const color = options.color === undefined ? null : checkColor('color', options.color);
  const camera = options.camera === undefined ? null : makeCamera(options.camera);
  const light = options.light === undefined ? null : makeLight(options.light);
  if (color) graph.colors.reserve();
  return (node, row) =>
    graph.journal.unrecorded(() => {
      if (id !== undefined) graph.ids.assign(node, id);
      setVisible(graph, row, visible);
      setEnabled(graph, row, enabled);
      if (color) graph.colors.write(row, color, 0);
      if (camera) graph.cameras.adopt(node, camera);
      if (light) graph.lights.adopt(node, light);
      if (metadata) graph.metadata.adopt(node, metadata);
    });
}
