import CircleAlert from '@lucide/icons/icons/circle-exclamation-point';
import Info from '@lucide/icons/icons/info';
import TriangleAlert from '@lucide/icons/icons/triangle-exclamation-point';
import X from '@lucide/icons/icons/x';
import { useEffect } from 'preact/hooks';
import { useInspector } from '../state/context.ts';
import type { Notice } from '../state/notices.ts';
import { Button } from '../ui/button.tsx';
import { Icon } from '../ui/icon.tsx';

const ICONS = { info: Info, warning: TriangleAlert, error: CircleAlert };
const TONES = { info: 'muted', warning: 'warning', error: 'danger' };
const INFO_MS = 4000;

export function NoticeList() {
  const { notices } = useInspector();
  return (
    <div class="notices" role="status" aria-atomic="false">
      {notices.all.map((notice) => (
        <NoticeCard key={notice.text} notice={notice} />
      ))}
    </div>
  );
}

function NoticeCard({ notice }: { notice: Notice }) {
  const { notices } = useInspector();
  const { kind, text, details, action } = notice;
  const dismiss = () => notices.dismiss(notice);
  useEffect(() => {
    const timer = kind === 'info' && !action && !details?.length ? setTimeout(dismiss, INFO_MS) : undefined;
    return () => clearTimeout(timer);
  }, [notice]);
  return (
    <div class={`notice ${TONES[kind]}`} role={kind === 'error' ? 'alert' : undefined}>
      <Icon of={ICONS[kind]} />
      <div class="notice-text grow">
        {text}
        {!!details?.length && (
          <details>
            <summary>Details</summary>
            {details.map((line) => (
              <p>{line}</p>
            ))}
          </details>
        )}
      </div>
      {action && (
        <Button
          label={action.label}
          onClick={() => {
            dismiss();
            action.run();
          }}
        />
      )}
      <Button look="icon" icon={X} label="Dismiss" onClick={dismiss} />
    </div>
  );
}
