import { getMemory } from 'helio-scene/debug';
import { useInspector } from '../state/context.ts';
import { useCostly, useTick } from '../state/costly.ts';
import { countOf, formatBytes } from '../ui/format.ts';

export function MemoryPanel() {
  const { scene, renderer } = useInspector();
  const memory = useCostly(() => getMemory(scene), [], useTick(1));
  const parts: [string, number, string][] = [
    ['Nodes and lists', memory.nodes, countOf(scene.nodeCount, 'node')],
    ['Spatial index', memory.index, countOf(scene.meshRenderers.count, 'mesh node')],
    ['Geometries', memory.geometries, countOf(scene.geometries.count, 'geometry', 'geometries')],
    ['Textures', memory.textures, countOf(scene.textures.count, 'texture')],
    ['Clips and skeletons', memory.animation, countOf(scene.clips.count, 'clip')],
  ];
  const gpuBytes = renderer?.stats.gpuBytes ?? 0;
  const rowOf = ([title, bytes, note]: [string, number, string]) => (
    <tr>
      <th scope="row">{title}</th>
      <td class="figure">{formatBytes(bytes)}</td>
      <td class="share">
        <span style={{ width: `${(100 * bytes) / Math.max(memory.total, gpuBytes)}%` }} />
      </td>
      <td class="muted">{note}</td>
    </tr>
  );
  return (
    <div class="scroll memory">
      <table class="table" aria-label="Memory">
        <tbody>{parts.map(rowOf)}</tbody>
        <tfoot>
          {rowOf(['On the CPU', memory.total, 'without names and metadata'])}
          {renderer && rowOf(['On the GPU', gpuBytes, 'buffers, textures and targets'])}
        </tfoot>
      </table>
    </div>
  );
}
