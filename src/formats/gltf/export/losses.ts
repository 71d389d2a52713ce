import { quote } from '../../../base/errors.ts';
import { GPU_INSTANCE } from '../../../graph/components/gpu-instance.ts';
import { makeMeshRenderer } from '../../../graph/components/mesh-renderer.ts';
import { BUILT_IN } from '../../../graph/components/store.ts';
import { DISABLED } from '../../../kernels/layout.ts';
import type { Draft } from './draft.ts';
import type { Subject } from './subject.ts';

/** The kinds of component that are written, and those that only tell where a node came from. */
const CARRIED = ['animation', 'asset', 'camera', 'chunk', 'instance', 'light', 'metadata', 'morph', 'skin'];

const SETTINGS = ['layers', 'renderOrder', 'castShadow', 'pickable'] as const;

/** Reports what nodes have that glTF has no place for. */
export function reportLosses(draft: Draft, subject: Subject): void {
  const { count, components, renderer, renderers, switches, highlights } = subject.fragment;
  for (const [{ kind }, values] of components) {
    const name = kind.name.replace(BUILT_IN, '');
    if (kind.name === GPU_INSTANCE || (name !== kind.name && CARRIED.includes(name))) continue;
    const message = `the component ${quote(name)} is left out`;
    for (const index of values.keys()) draft.warn(subject.placeOf(index), message);
  }

  const plain = makeMeshRenderer({ mesh: 0 });
  const changed = renderers.map((each) => SETTINGS.filter((setting) => each[setting] !== plain[setting]));
  for (let index = 0; index < count; index++) {
    const warn = (message: string) => draft.warn(subject.placeOf(index), message);
    if (renderer[index] >= 0) for (const setting of changed[renderer[index]]) warn(`a mesh's ${setting} is left out`);
    if (switches[index] & DISABLED) warn('a disabled node is written as a hidden one');
    if (highlights && highlights[index * 4 + 3] > 0) warn('a highlight is left out');
  }
}
