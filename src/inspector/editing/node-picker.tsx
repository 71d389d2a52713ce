import type { NodeHandle } from 'helio-scene';
import { useRef } from 'preact/hooks';
import { useFrame, useScene } from '../state/context.ts';
import { useRedraw } from '../state/costly.ts';
import { type Choice, MOST_CHOICES, Picker } from '../ui/picker.tsx';
import { labelOf, NodeIcon } from './node-look.tsx';
import { NodeSearch, SLICE_MS } from './node-search.ts';

interface NodePickerProps {
  title: string;
  /** What choosing no node is called. */
  none: string;
  /** Why a node cannot be chosen, or null if it can. */
  refusal?(node: NodeHandle): string | null;
  onChoose(node: NodeHandle | null): void;
  onClose(): void;
}

export function NodePicker({ title, none, refusal, onChoose, onClose }: NodePickerProps) {
  const scene = useScene();
  const redraw = useRedraw();
  const last = useRef<{ text: string; search: NodeSearch } | null>(null);
  useFrame('overlay', () => {
    const search = last.current?.search;
    if (!search || search.isDone || search.found.length >= MOST_CHOICES) return;
    search.advance(SLICE_MS, MOST_CHOICES);
    redraw();
  });

  const choiceOf = (node: NodeHandle): Choice => {
    const parent = scene.getParent(node);
    const refused = refusal?.(node);
    return {
      disabled: !!refused,
      choose: () => onChoose(node),
      content: (
        <>
          <NodeIcon scene={scene} node={node} />
          <span class="grow clip">{labelOf(scene, node)}</span>
          <span class="muted clip">{refused ?? (parent !== null && labelOf(scene, parent))}</span>
        </>
      ),
    };
  };
  const search = (text: string): Choice[] => {
    if (last.current?.text !== text) {
      last.current = { text, search: new NodeSearch(scene, text) };
      last.current.search.advance(SLICE_MS, MOST_CHOICES);
    }
    const choices = last.current.search.found.filter((node) => scene.has(node)).map(choiceOf);
    return text ? choices : [{ content: none, choose: () => onChoose(null) }, ...choices];
  };
  return <Picker title={title} search={search} onClose={onClose} />;
}
