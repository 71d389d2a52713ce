import Axis from '@lucide/icons/icons/axis-3d';
import Box from '@lucide/icons/icons/box';
import Hand from '@lucide/icons/icons/hand';
import Crosshair from '@lucide/icons/icons/locate-fixed';
import Magnet from '@lucide/icons/icons/magnet';
import Pointer from '@lucide/icons/icons/mouse-pointer-2';
import Move from '@lucide/icons/icons/move';
import Plane from '@lucide/icons/icons/plane';
import Rotate from '@lucide/icons/icons/rotate-3d';
import Ruler from '@lucide/icons/icons/ruler';
import Scale from '@lucide/icons/icons/scaling';
import Scan from '@lucide/icons/icons/scan';
import Snowflake from '@lucide/icons/icons/snowflake';
import Marquee from '@lucide/icons/icons/square-dashed-mouse-pointer';
import type { Signal } from '@preact/signals';
import { topmost } from '../editing/walk.ts';
import type { Command } from '../state/commands.ts';
import { COLORINGS, type ColoringName } from './debug/colorings.ts';
import { OUTLINES, type OutlineName } from './debug/outlines.ts';
import { pickWithin } from './picking.ts';
import type { Session } from './session.ts';
import { measuringCommands, sectionCommands } from './tools/commands.ts';

export const TOOLS = [
  ['none', 'Leave the pointer to the application', Hand, 'J'],
  ['select', 'Select', Pointer, 'Q'],
  ['marquee', 'Select with a box', Marquee, 'B'],
  ['move', 'Move', Move, 'W'],
  ['rotate', 'Rotate', Rotate, 'E'],
  ['scale', 'Scale', Scale, 'R'],
  ['measure', 'Measure', Ruler, 'T'],
] as const;

export const SIDES = [
  ['front', [0, 0, 1]],
  ['back', [0, 0, -1]],
  ['right', [1, 0, 0]],
  ['left', [-1, 0, 0]],
  ['top', [0, 1, 0]],
  ['bottom', [0, -1, 0]],
] as const;

/** A command that switches a setting between two values, and is checked at the second. */
const toggling = <T>(setting: Signal<T>, off: T, on: T): Pick<Command, 'checked' | 'run'> => ({
  checked: () => setting.value === on,
  run() {
    setting.value = setting.value === on ? off : on;
  },
});

export function viewportCommands(session: Session): Command[] {
  const all = [toolCommands, cameraCommands, debugCommands, sectionCommands, measuringCommands].flatMap((list) =>
    list(session),
  );
  // A page that drives the camera, as a game does, needs the plain keys.
  return session.settings.steering.value ? all : all.map((command) => ({ ...command, keys: undefined }));
}

function toolCommands(session: Session): Command[] {
  const { state, settings, manipulator } = session;
  const group = 'Tools';
  const canType = () => manipulator.mode !== null && state.selection.size > 0;
  return [
    ...TOOLS.filter(([tool]) => tool !== 'none' || state.hosted).map(([tool, label, icon, key]) => ({
      id: `tool.${tool}`,
      group,
      label,
      icon,
      keys: [key],
      enabled: () => session.drawsItself || state.canvas !== null,
      checked: () => settings.tool.value === tool,
      run() {
        settings.tool.value = tool;
        session.measuring.picked.value = [];
        if (tool === 'measure') state.panels.show('tools');
      },
    })),
    {
      id: 'gizmo.local',
      group,
      label: 'Local axes',
      icon: Axis,
      keys: ['L'],
      ...toggling(settings.space, 'world', 'local'),
    },
    {
      id: 'gizmo.centre',
      group,
      label: 'Pivot at the centre of the bounds',
      icon: Crosshair,
      keys: ['P'],
      ...toggling(settings.pivot, 'origin', 'centre'),
    },
    { id: 'gizmo.snap', group, label: 'Snap', icon: Magnet, keys: ['N'], ...toggling(settings.snaps, false, true) },
    ...['X', 'Y', 'Z'].map((name, axis) => ({
      id: `gizmo.${name}`,
      group,
      label: `Move, rotate or scale by the keys: ${name}`,
      keys: [name],
      enabled: canType,
      run: () => session.currentGizmo().startTyping({ kind: 'axis', axis }),
    })),
    {
      id: 'gizmo.all',
      group,
      label: 'Scale by the keys: all axes',
      keys: ['U'],
      enabled: () => canType() && manipulator.mode === 'scale',
      run: () => session.currentGizmo().startTyping({ kind: 'free', axis: 0 }),
    },
    {
      id: 'view.select-all',
      group,
      label: 'Select all that is in the picture',
      keys: ['Shift+B'],
      run() {
        const { lens, cameras } = session;
        if (lens) pickWithin(state, cameras.shown, lens, { from: [lens.width, 0], to: [0, lens.height] }, false);
      },
    },
  ];
}

function cameraCommands(session: Session): Command[] {
  const { state, settings, cameras } = session;
  const group = 'View';
  const frame = (all: boolean) => {
    const nodes = all || state.selection.size === 0 ? null : topmost(state.scene, state.selection.nodes);
    if (!cameras.frame(nodes)) state.notices.info('There is nothing to frame.');
  };
  const flying = toggling(settings.navigation, 'orbit', 'fly');
  return [
    { id: 'view.frame', group, label: 'Frame the selection', icon: Scan, keys: ['F'], run: () => frame(false) },
    { id: 'view.frame-all', group, label: 'Frame everything', keys: ['Shift+F'], run: () => frame(true) },
    {
      id: 'view.fly',
      group,
      label: 'Fly with W, A, S and D',
      icon: Plane,
      keys: ['V'],
      checked: flying.checked,
      run() {
        flying.run();
        if (settings.navigation.value === 'orbit') return;
        if (cameras.orthographic.value) cameras.toggleProjection();
        cameras.takeOver();
      },
    },
    {
      id: 'view.orthographic',
      group,
      label: 'Orthographic',
      keys: ['O'],
      checked: () => cameras.orthographic.value,
      run() {
        settings.navigation.value = 'orbit';
        cameras.toggleProjection();
      },
    },
    {
      id: 'view.edges',
      group,
      label: 'Edges',
      icon: Box,
      keys: ['K'],
      enabled: () => session.drawsItself,
      checked: () => session.look.edges === true,
      run() {
        settings.edges.value = !session.look.edges;
      },
    },
    ...SIDES.map(([name, side], i) => ({
      id: `view.${name}`,
      group,
      label: `From the ${name}`,
      keys: [`${i + 1}`],
      run: () => cameras.lookFrom(side),
    })),
    {
      id: 'view.return',
      group,
      label: 'Back to the application’s camera',
      keys: ['0'],
      enabled: () => cameras.outside.value !== null,
      run: () => cameras.stepInside(),
    },
  ];
}

function debugCommands({ settings: { coloring, outlines }, cameras }: Session): Command[] {
  const group = 'Debug';
  return [
    ...(Object.entries(OUTLINES) as [OutlineName, string][]).map(([name, label]) => ({
      id: `debug.${name}`,
      group,
      label,
      checked: () => outlines.value.includes(name),
      run() {
        const others = outlines.value.filter((each) => each !== name);
        outlines.value = others.length < outlines.value.length ? others : [...others, name];
      },
    })),
    ...(Object.entries(COLORINGS) as [ColoringName, string][]).map(([name, label]) => ({
      id: `debug.${name}`,
      group,
      label,
      ...toggling(coloring, null, name),
    })),
    {
      id: 'debug.freeze',
      group,
      label: 'Freeze the culling camera',
      icon: Snowflake,
      keys: ['C'],
      checked: () => cameras.frozen.value !== null,
      run: () => (cameras.frozen.value ? cameras.stepInside() : cameras.freeze()),
    },
  ];
}
