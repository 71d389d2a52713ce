import type { Report } from '../../report.ts';
import type { Source } from '../../source/source.ts';
import { Budget } from '../budget.ts';
import { Files } from './files.ts';
import { LayerStacks } from './layer-stacks.ts';
import { Prim, type StageContext } from './prim.ts';
import { type StageChoices, StageComposer } from './stage.ts';

/** USD's unit where a stage names none. */
const CENTIMETRE = 0.01;

/** A composed stage. Its units, axis and times are those of its root layer alone. */
export interface Stage extends StageContext {
  readonly root: Prim;
  readonly files: Files;
  /** Time codes a second. */
  readonly rate: number;
  /** The last time code to play; infinite if the stage names none. */
  readonly end: number;
  readonly metersPerUnit: number;
  readonly isZUp: boolean;
}

export async function openStage(source: Source, report: Report, choices: StageChoices): Promise<Stage> {
  const file = { place: { outer: null, path: source.label }, bytes: source.bytes };
  const budget = new Budget(() => source.bytes.length + source.siblings.byteCount);
  const files = new Files(file, source.siblings, budget);
  const stacks = new LayerStacks(files, report, budget);
  const stack = await stacks.open(file);
  const composed = await new StageComposer({ stacks, report, budget }, choices).compose(stack);

  const { root, rate } = stack.layer;
  const numberIn = (...names: string[]) => names.map((name) => root.fields.get(name)).find(Number.isFinite) as number;
  const start = numberIn('startTimeCode', 'startFrame') ?? 0;
  const end = numberIn('endTimeCode', 'endFrame');
  const unit = numberIn('metersPerUnit') ?? CENTIMETRE;
  const up = root.fields.get('upAxis') ?? 'Y';
  if (unit <= 0) report.warn('', `metersPerUnit is ${unit}, so centimetres are assumed`);
  if (up !== 'Y' && up !== 'Z') report.warn('', 'upAxis is neither "Y" nor "Z", so Y is assumed');
  const metersPerUnit = unit > 0 ? unit : CENTIMETRE;
  const context = {
    report,
    budget,
    start,
    end: end > start ? end : Infinity,
    files,
    rate,
    metersPerUnit,
    isZUp: up === 'Z',
  };
  return { ...context, root: new Prim(composed, null, context) };
}
