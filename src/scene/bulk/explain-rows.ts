import { IntList } from '../../base/int-list.ts';
import { Planes } from '../../spatial/planes.ts';
import type { ExplainStage, Stop } from '../../view/explain/explanation.ts';
import type { Subject } from '../../view/explain/scene-stages.ts';
import { Viewpoint } from '../../view/viewpoint.ts';
import type { NodeBulk } from './node-bulk.ts';
import { inSightOf } from './sight.ts';

const always = () => true;

/** What a stage of `explain` has to say of a node with rows, given what it `found` of the node as a whole. */
export function explainRows(
  bulk: NodeBulk,
  stage: ExplainStage,
  subject: Subject,
  found: string | Stop,
): string | Stop {
  const { count, type, gpuRows } = bulk.rows;
  const { culler, graph, row, drawable, evidence } = subject;
  const rows = `${count} ${count === 1 ? 'row' : 'rows'}`;
  if (stage === 'node') {
    return type ? `it is a layer of ${type}, with ${rows}` : `${found}, for each of ${rows}${restNote(subject)}`;
  }
  if (stage === 'bounds' && count === 0) return { reason: 'no-rows', message: 'it has no rows' };
  if (typeof found !== 'string' || (stage !== 'visibility' && stage !== 'lod')) return found;
  if (gpuRows) return stage === 'lod' ? 'rows in a GPU buffer take the full mesh' : found;

  const world = graph.worlds.affine(row);
  const eye = culler.rig.read(new Viewpoint());
  const volume = eye.frustum(new Planes());
  if (stage === 'visibility') {
    if (bulk.some(world, inSightOf(volume, eye, bulk.pixels), always)) return found;
    if (!bulk.some(world, always, always))
      return { reason: 'filtered-out', message: `its filter passes none of its ${rows}` };
    return { reason: 'outside-frustum', message: 'its bounds reach into the frustum, but no row that it shows does' };
  }

  const levels = [drawable, ...drawable.levels];
  const tileCounts = levels.map((_, level) => {
    const tiles = new IntList();
    bulk.chooseTiles(world, { volume, tolerance: culler.color.list.tolerance }, eye, level, tiles);
    return tiles.length;
  });
  evidence.lod = tileCounts.findIndex((tiles) => tiles > 0);
  const message = `its tiles in view, by level of detail, are ${tileCounts.join(', ')}`;
  const draws = levels.some(({ parts }, level) => tileCounts[level] > 0 && parts.length > 0);
  return draws ? message : { reason: 'lod-empty', message: `${message}, and those levels draw nothing` };
}

const DEFORMING = [
  ['helio.skin', 'skin'],
  ['helio.morph', 'morph weights'],
];

/** All rows share one draw of the mesh, which has no pose. */
function restNote({ graph, node }: Subject): string {
  const ignored = DEFORMING.flatMap(([kind, words]) => (graph.stores.get(kind)?.peek(node) ? words : []));
  return ignored.length > 0 ? `; an instance set is drawn at rest, without its ${ignored.join(' and ')}` : '';
}
