/** A mask of 32 layers as "all", "none" or "0, 3-5". */
export function formatLayers(mask: number): string {
  if ((mask | 0) === -1) return 'all';
  const bits = [...(mask >>> 0).toString(2)].reverse().join('');
  const runs = [...bits.matchAll(/1+/g)].map(({ index, 0: run }) =>
    run.length === 1 ? `${index}` : `${index}-${index + run.length - 1}`,
  );
  return runs.join(', ') || 'none';
}

/** Null for a text that is no such list. */
export function parseLayers(text: string): number | null {
  const trimmed = text.trim().toLowerCase();
  if (trimmed === 'all') return -1;
  if (trimmed === 'none' || trimmed === '') return 0;
  let mask = 0;
  for (const part of trimmed.replace(/\s*-\s*/g, '-').split(/[\s,]+/)) {
    const [, from, to = from] = /^(\d+)(?:-(\d+))?$/.exec(part) ?? [];
    if (!(Number(from) <= Number(to) && Number(to) < 32)) return null;
    for (let bit = Number(from); bit <= Number(to); bit++) mask |= 1 << bit;
  }
  return mask;
}
