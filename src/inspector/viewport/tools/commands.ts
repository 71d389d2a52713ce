import type { Command } from '../../state/commands.ts';
import type { Session } from '../session.ts';
import { MEASURES } from './measuring.ts';
import { addSection } from './sections.ts';

export const SECTIONS = [
  ['section.x', 0, 'Section across X'],
  ['section.y', 1, 'Section across Y'],
  ['section.z', 2, 'Section across Z'],
  ['section.box', 'box', 'Section box'],
] as const;

export const sectionCommands = (session: Session): Command[] =>
  SECTIONS.map(([id, across, label]) => ({
    id,
    group: 'Section',
    label,
    run() {
      const { state, settings, manipulator, lens } = session;
      if (addSection(state, across, lens) && !manipulator.mode) settings.tool.value = 'move';
    },
  }));

export function measuringCommands({ state, settings, measuring }: Session): Command[] {
  const group = 'Measure';
  const listed = (measure: () => void) => () => {
    measure();
    state.panels.show('tools');
  };
  return [
    ...(Object.keys(MEASURES) as (keyof typeof MEASURES)[]).map((kind) => ({
      id: `measure.${kind}`,
      group,
      label: MEASURES[kind],
      checked: () => settings.tool.value === 'measure' && measuring.kind.value === kind,
      run() {
        measuring.choose(kind);
        settings.tool.value = 'measure';
      },
    })),
    {
      id: 'measure.selection',
      group,
      label: 'Area and volume of the selection',
      enabled: () => state.selection.size > 0,
      run: listed(() => measuring.measureSelection()),
    },
    {
      id: 'measure.clearance',
      group,
      label: 'Clearance between two selected nodes',
      enabled: () => state.selection.size === 2,
      run: listed(() => measuring.measureClearance()),
    },
    {
      id: 'measure.stop',
      group,
      label: 'Stop measuring',
      keys: ['Escape'],
      enabled: () => settings.tool.value === 'measure',
      run() {
        if (measuring.picked.value.length === 0) settings.tool.value = 'select';
        measuring.picked.value = [];
      },
    },
    {
      id: 'measure.clear',
      group,
      label: 'Clear the measurements',
      enabled: () => measuring.all.value.length > 0,
      run() {
        measuring.all.value = [];
      },
    },
  ];
}
