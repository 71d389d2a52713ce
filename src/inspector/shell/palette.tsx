import { isEnabled } from '../state/commands.ts';
import { useInspector } from '../state/context.ts';
import { describeShortcut } from '../state/shortcuts.ts';
import { Icon } from '../ui/icon.tsx';
import { hasWords, Picker } from '../ui/picker.tsx';

const FIRST_GROUPS = ['File', 'Edit', 'View'];

const rankOf = (group: string) => (FIRST_GROUPS.includes(group) ? FIRST_GROUPS.indexOf(group) : FIRST_GROUPS.length);

/** Every command, with its shortcut. */
export function Palette({ onClose }: { onClose(): void }) {
  const { commands } = useInspector();
  const search = (typed: string) =>
    commands.all
      .filter(({ group, label }) => hasWords(`${group} ${label}`, typed))
      .sort(
        (a, b) =>
          Number(isEnabled(b)) - Number(isEnabled(a)) ||
          rankOf(a.group) - rankOf(b.group) ||
          a.group.localeCompare(b.group),
      )
      .map((command) => ({
        disabled: !isEnabled(command),
        choose: () => commands.run(command.id),
        content: (
          <>
            {command.icon ? <Icon of={command.icon} /> : <span class="icon" />}
            <span class="grow clip">
              <span class="muted">{command.group}: </span>
              {command.label}
            </span>
            {command.checked?.() && <span class="badge">on</span>}
            {command.keys && <kbd>{describeShortcut(command.keys[0])}</kbd>}
          </>
        ),
      }));
  return <Picker title="Run a command" search={search} onClose={onClose} />;
}
