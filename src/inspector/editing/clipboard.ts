import type { Notices } from '../state/notices.ts';

/** `what` names the text, in the notice. */
export async function copyText(notices: Notices, what: string, text: string): Promise<void> {
  try {
    await navigator.clipboard.writeText(text);
    notices.info(`Copied the ${what}`);
  } catch {
    notices.show({
      kind: 'warning',
      text: `The browser keeps this page from the clipboard. The ${what} is below.`,
      details: [text],
    });
  }
}
