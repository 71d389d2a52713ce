// npm run -s bench:chart -- FIGURES.json > docs/pictures/speed.svg
import { readFileSync } from 'node:fs';
import { drawChart } from './report/chart.ts';

try {
  if (process.argv.length !== 3) throw new Error('name one file, the output of `npm run -s bench -- engines --json`');
  process.stdout.write(drawChart(JSON.parse(readFileSync(process.argv[2], 'utf8'))));
} catch (error) {
  console.error(`cannot draw the chart: ${(error as Error).message}`);
  process.exitCode = 1;
}
