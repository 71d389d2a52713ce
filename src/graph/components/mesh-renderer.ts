import { checkBoolean, checkChoice, checkInteger, checkLayers, checkObject } from '../../base/arguments.ts';
import type { MaterialHandle, MeshHandle } from '../../base/handles.ts';

/** How a node's mesh is drawn. */
export interface MeshRendererOptions {
  mesh: MeshHandle;
  /** Stands in for the mesh's materials. A LOD level keeps a material that level 0 does not use. */
  material?: MaterialHandle | null;
  /** A mask of 32 layers. Views and queries that share one of them see the node. Default: 1. */
  layers?: number;
  /** Blended items of a higher order are drawn later, whatever their depth. From −32768 to 32767; default: 0. */
  renderOrder?: number;
  /** Default: true. */
  castShadow?: boolean;
  /** Whether the picking pass and rays see the node. Default: true. */
  pickable?: boolean;
  /** Pins the node to one index. Default: `'auto'`, which follows how it moves. */
  mobility?: 'auto' | 'static' | 'dynamic';
}

export type MeshRenderer = Readonly<Required<MeshRendererOptions>>;

/** Checks all but the handles, which need a scene. */
export function makeMeshRenderer(options: MeshRendererOptions): MeshRenderer {
  const { mesh, material = null, layers = 1, renderOrder = 0 } = checkObject('mesh renderer', options);
  const { castShadow = true, pickable = true, mobility = 'auto' } = options;
  return Object.freeze({
    mesh,
    material,
    layers: checkLayers('layers', layers),
    renderOrder: checkInteger('renderOrder', renderOrder, -32768, 32767),
    castShadow: checkBoolean('castShadow', castShadow),
    pickable: checkBoolean('pickable', pickable),
    mobility: checkChoice('mobility', mobility, ['auto', 'static', 'dynamic']),
  });
}
