import Reset from '@lucide/icons/icons/rotate-ccw';
import type { NodeHandle, Scene } from 'helio-scene';
import { quaternionFromEuler } from 'helio-scene/math';
import { useRef } from 'preact/hooks';
import { editSelection } from '../editing/edit-selection.ts';
import { useInspector, useScene } from '../state/context.ts';
import { useCostly } from '../state/costly.ts';
import { Button } from '../ui/button.tsx';
import { Row, VectorField } from '../ui/fields.tsx';
import { DEGREES } from '../ui/numbers.ts';
import { Section } from '../ui/section.tsx';
import { eulerOf } from './euler.ts';

const IDENTITY = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];

const turnOf = (degrees: number[]) => quaternionFromEuler(degrees.map((angle) => angle / DEGREES));

interface Part {
  read(scene: Scene, node: NodeHandle): number[];
  write(scene: Scene, node: NodeHandle, value: number[]): void;
}

/** A change to one axis is made to that axis of every selected node. */
function PartRow({
  label,
  name = label,
  node,
  step,
  read,
  write,
}: Part & { label: string; name?: string; node: NodeHandle; step?: number }) {
  const state = useInspector();
  const change = (to: number[], continues: boolean, axis: number) =>
    editSelection(state, name, (scene, each) => write(scene, each, read(scene, each).with(axis, to[axis])), continues);
  return (
    <Row label={label}>
      <VectorField label={name} value={read(useScene(), node)} step={step} onChange={change} />
    </Row>
  );
}

/** Several sets of angles make one turn. Those that were typed are shown for as long as they are true. */
function useAngles(turn: Part): Part {
  const typed = useRef(new Map<NodeHandle, number[]>()).current;
  return {
    read(scene, node) {
      const quaternion = turn.read(scene, node);
      const last = typed.get(node);
      const likeness = last ? turnOf(last).reduce((sum, part, i) => sum + part * quaternion[i], 0) : 0;
      return last && Math.abs(likeness) > 1 - 1e-14 ? last : eulerOf(quaternion).map((angle) => angle * DEGREES);
    },
    write(scene, node, degrees) {
      turn.write(scene, node, turnOf(degrees));
      typed.set(node, degrees);
    },
  };
}

const partOf = (name: 'Position' | 'Quaternion' | 'Scale' | 'WorldPosition' | 'WorldQuaternion'): Part => ({
  read: (scene, node) => (scene[`get${name}`] as (node: NodeHandle) => number[])(node),
  write: (scene, node, value) => scene[`set${name}`](node, value),
});

export function TransformSection({ node }: { node: NodeHandle }) {
  const state = useInspector();
  const reset = () => editSelection(state, 'Transform', (scene, each) => scene.setLocalMatrix(each, IDENTITY));
  return (
    <Section
      title="Transform"
      actions={<Button look="icon" icon={Reset} label="Reset the transform" onClick={reset} />}
    >
      <div class="vectors">
        <PartRow label="Position" node={node} {...partOf('Position')} />
        <PartRow label="Rotation" node={node} step={1} {...useAngles(partOf('Quaternion'))} />
        <PartRow label="Scale" node={node} step={0.01} {...partOf('Scale')} />
      </div>
    </Section>
  );
}

export function WorldSection({ node }: { node: NodeHandle }) {
  return (
    <Section title="World and bounds" folded>
      <World node={node} />
    </Section>
  );
}

function World({ node }: { node: NodeHandle }) {
  const scene = useScene();
  const matrix = scene.getWorldMatrix(node);
  const bounds = useCostly(() => scene.getWorldBounds(node), [node]);
  const fixed = (label: string, name: string, value: number[]) => (
    <Row label={label}>
      <VectorField label={name} value={value} />
    </Row>
  );
  return (
    <div class="vectors">
      <PartRow label="Position" name="World position" node={node} {...partOf('WorldPosition')} />
      <PartRow label="Rotation" name="World rotation" node={node} step={1} {...useAngles(partOf('WorldQuaternion'))} />
      {fixed(
        'Scale',
        'World scale',
        [0, 4, 8].map((at) => Math.hypot(...matrix.subarray(at, at + 3))),
      )}
      {bounds ? (
        <>
          {fixed('Min', 'Bounds min', bounds.min)}
          {fixed('Max', 'Bounds max', bounds.max)}
          {fixed(
            'Size',
            'Bounds size',
            bounds.max.map((high, axis) => high - bounds.min[axis]),
          )}
        </>
      ) : (
        <Row label="Bounds">None: it holds no mesh</Row>
      )}
    </div>
  );
}
