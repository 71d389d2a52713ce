import Bug from '@lucide/icons/icons/bug';
import Slice from '@lucide/icons/icons/slice';
import Video from '@lucide/icons/icons/video';
import { labelOf } from '../editing/node-look.tsx';
import { useInspector } from '../state/context.ts';
import { CommandButton, Divider } from '../ui/button.tsx';
import { formatCount } from '../ui/format.ts';
import { MenuButton, type MenuItem } from '../ui/menu.tsx';
import { SIDES, TOOLS } from './commands.ts';
import { COLORINGS } from './debug/colorings.ts';
import { OUTLINES } from './debug/outlines.ts';
import { type Session, sessionOf } from './session.ts';
import { SECTIONS } from './tools/commands.ts';

/** A longer menu is of no use. Any camera can be looked through by selecting it. */
const MOST_CAMERAS = 30;

const debugIds = (views: object) => Object.keys(views).map((name) => `debug.${name}`);
const DEBUG_MENU = [...debugIds(OUTLINES), '-', ...debugIds(COLORINGS), '-', 'debug.freeze'];

/** The buttons above the picture. */
export function ViewportToolbar() {
  const session = sessionOf(useInspector()).value;
  if (!session) return null;
  return (
    <>
      {TOOLS.map(([tool]) => (
        <CommandButton id={`tool.${tool}`} />
      ))}
      <MenuButton label="Add a section" icon={Slice} look="icon" items={SECTIONS.map(([id]) => id)} />
      <Divider />
      <CommandButton id="gizmo.local" />
      <CommandButton id="gizmo.centre" />
      <CommandButton id="gizmo.snap" />
      <span class="grow" />
      <CommandButton id="view.frame" />
      <CommandButton id="view.fly" />
      <CommandButton id="view.edges" />
      <Divider />
      <MenuButton label="Camera" title="Camera" icon={Video} items={() => cameraMenu(session)} />
      <MenuButton label="Debug" title="Debug views" icon={Bug} items={DEBUG_MENU} />
    </>
  );
}

function cameraMenu({ state: { scene, selection }, cameras }: Session): MenuItem[] {
  const all = [...scene.cameras.nodes()];
  const selected = all.slice(MOST_CAMERAS).filter((node) => node === selection.active);
  const { ownsView, following } = cameras;
  const rest = all.length - MOST_CAMERAS - selected.length;
  const application = {
    label: 'The application’s camera',
    checked: () => !cameras.isSteered,
    run: () => cameras.stepInside(),
  };
  return [
    ...(ownsView.value ? [] : [application]),
    {
      label: 'Free camera',
      checked: () => cameras.isSteered && following.value === null,
      run: () => cameras.takeOver(),
    },
    ...[...all.slice(0, MOST_CAMERAS), ...selected].map((node) => ({
      label: labelOf(scene, node),
      checked: () => following.value === node,
      run: () => cameras.lookThrough(node),
    })),
    ...(rest > 0
      ? [{ label: `${formatCount(rest)} more: select one to list it`, enabled: () => false, run() {} }]
      : []),
    ...['-', 'view.frame', 'view.frame-all', 'view.orthographic', '-'],
    ...SIDES.map(([name]) => `view.${name}`),
  ];
}
