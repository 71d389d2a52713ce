/** A number is a measurement, and is rounded. `undefined` and NaN were not measured. */
export type Cell = string | number | undefined;

export interface Table {
  caption: string;
  header: string[];
  rows: Cell[][];
}

function formatCell(cell: Cell): string {
  if (typeof cell === 'string') return cell;
  if (cell === undefined || Number.isNaN(cell)) return '';
  return cell.toLocaleString('en-US', cell < 1000 ? { maximumSignificantDigits: 3 } : { maximumFractionDigits: 0 });
}

/** Padded, so that it also reads well in a terminal. Columns of numbers are set to the right. */
export function formatTable({ caption, header, rows }: Table): string {
  const lines = [header, ...rows].map((row) => row.map(formatCell));
  const widths = header.map((_, column) => Math.max(3, ...lines.map((line) => line[column].length)));
  const isText = header.map((_, column) => rows.some((row) => typeof row[column] === 'string'));
  const padded = lines.map((line) =>
    line.map((text, i) => (isText[i] ? text.padEnd(widths[i]) : text.padStart(widths[i]))),
  );
  const rule = widths.map((width, i) => (isText[i] ? '-' : ':').padStart(width, '-'));
  return [`${caption}\n`, ...padded.toSpliced(1, 0, rule).map((line) => `| ${line.join(' | ')} |`)].join('\n');
}
