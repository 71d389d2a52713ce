/** A number to a thousandth, or finer if it is small. */
export function formatNumber(value: number): string {
  if (!Number.isFinite(value)) return String(value);
  if (Math.abs(value) < 1e-9) return '0';
  return String(Number(Math.abs(value) < 1e-3 ? value.toPrecision(3) : value.toFixed(Math.abs(value) < 1 ? 4 : 3)));
}

export const formatCount = (count: number): string => count.toLocaleString('en');

/** As "1 node" and "1,200 nodes". */
export const countOf = (count: number, one: string, many = `${one}s`): string =>
  `${formatCount(count)} ${count === 1 ? one : many}`;

export function formatBytes(bytes: number): string {
  const power = Math.min(Math.floor(Math.log10(Math.max(bytes, 1)) / 3), 3);
  const scaled = bytes / 1000 ** power;
  return `${scaled.toFixed(power > 0 && scaled < 100 ? 1 : 0)} ${['B', 'kB', 'MB', 'GB'][power]}`;
}

/** A file can hold a name of megabytes, which would take the browser seconds to lay out. */
export const shortened = (text: string, most = 300): string => (text.length > most ? `${text.slice(0, most)}…` : text);
