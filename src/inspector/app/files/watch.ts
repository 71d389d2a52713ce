// Files are asked for their stamps, as events miss a save by renaming, a network drive and a container's mount.
import { clamp } from '../../ui/numbers.ts';
import type { Folder } from './folder.ts';

export interface Watch {
  readonly signal: AbortSignal;
  /** By path, the stamps of what was last read. */
  known(): ReadonlyMap<string, string>;
  /** The files have changed, and then rested. */
  onChange(): Promise<void>;
  /** Whether the folder answers, after each attempt. */
  onContact(isThere: boolean): void;
}

const POLL_MS = 700;
/** An exporter writes its files one after another. It is taken to be done when none has changed for this long. */
const REST_MS = 250;
/** Asking takes no more than a tenth of the time, however many files there are. */
const IDLE_PER_BUSY = 9;
/** A browser logs each request that fails. */
const RETRY_MS = 5000;

export async function watchFolder(stampsOf: NonNullable<Folder['stamps']>, watch: Watch): Promise<void> {
  const { signal } = watch;
  let wait = POLL_MS;
  let last: string | null = null;
  for (;;) {
    await new Promise((resolve) => setTimeout(resolve, wait));
    if (signal.aborted) return;
    const [paths, began] = [[...watch.known().keys()], performance.now()];
    const stamps = await stampsOf(paths).catch(() => null);
    if (signal.aborted) return;
    watch.onContact(stamps !== null);
    wait = stamps ? clamp((performance.now() - began) * IDLE_PER_BUSY, POLL_MS, RETRY_MS) : RETRY_MS;
    const now = stamps?.some((stamp, i) => stamp !== watch.known().get(paths[i])) ? stamps.join('\n') : null;
    if (now !== null && now === last) await watch.onChange();
    else if (now !== null) wait = REST_MS;
    last = now;
  }
}
