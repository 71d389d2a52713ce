import { quote } from '../../../base/errors.ts';
import type { Report } from '../../report.ts';
import type { Budget } from '../budget.ts';
import { isNumbers, isStrings, type Numbers, TimeSamples, Unread, type Value } from '../layer/layer.ts';
import { childPath, movePath, namesOf } from '../layer/paths.ts';
import { Attribute } from './attribute.ts';
import { composeList, composeNames, type ListSource } from './lists.ts';
import type { Site } from './site.ts';
import type { Composed, StageOpinion } from './stage.ts';

/** What the prims of a stage share. */
export interface StageContext {
  readonly report: Report;
  readonly budget: Budget;
  /** The time code at which the stage starts, and at which it is at rest. */
  readonly start: number;
}

/** What a child takes that is listed, but is no node. */
const STEPS_A_CHILD = 32;

/** A composed prim at one of its paths; inside a prototype, it has one under each instance. Each read is paid for. */
export class Prim {
  readonly data: Composed;
  readonly parent: Prim | null;
  readonly path: string;
  readonly type: string;
  /** The nearest ancestor that is an instance. */
  private readonly instance: Prim | null;
  private readonly stage: StageContext;
  private known: Map<string, Prim> | undefined;

  constructor(data: Composed, parent: Prim | null, stage: StageContext) {
    this.data = data;
    this.parent = parent;
    this.path = parent ? childPath(parent.path, data.name) : '/';
    this.instance = parent?.data.prototype ? parent : (parent?.instance ?? null);
    this.stage = stage;
    const types = this.opinions.map(({ spec }) => spec.fields.get('typeName'));
    this.type = (types.find((type) => typeof type === 'string' && type !== '') as string) ?? '';
  }

  get budget(): Budget {
    return this.stage.budget;
  }

  /** Strongest first. */
  get opinions(): readonly StageOpinion[] {
    this.budget.spend('steps', this.data.opinions.length || 1);
    return this.data.opinions;
  }

  get children(): ReadonlyMap<string, Prim> {
    const { children } = this.data.prototype ?? this.data;
    if (!this.known) this.budget.spend('steps', children.length * STEPS_A_CHILD);
    this.known ??= new Map(children.flatMap((data) => (data ? [[data.name, new Prim(data, this, this.stage)]] : [])));
    return this.known;
  }

  /** The prim at a path of the stage. */
  find(path: string): Prim | null {
    this.budget.spend('steps', (path.length + this.path.length) / 4);
    let prim: Prim | undefined = this;
    while (prim.parent) prim = prim.parent;
    for (const name of namesOf(path)) prim = prim?.children.get(name);
    return prim ?? null;
  }

  /** A field that layers edit as a list, such as `apiSchemas`. */
  names(field: string): string[] {
    return composeNames(
      this.opinions.map(({ spec }) => spec.fields.get(field)),
      this.budget,
    );
  }

  propertyNames(): string[] {
    const names = this.opinions.flatMap(({ spec }) => [...spec.properties.keys()]);
    this.budget.spend('steps', names.length * 2);
    return [...new Set(names)];
  }

  /** The strongest opinion of a field of a property, such as a primvar's `interpolation`. */
  propertyField(property: string, name: string): Value | undefined {
    for (const { spec } of this.opinions) {
      const value = spec.properties.get(property)?.get(name);
      if (value !== undefined) return value;
    }
    return undefined;
  }

  /** Null if no layer gives it a value, or one blocks it. */
  attribute(name: string): Attribute | null {
    for (const opinion of this.opinions) {
      const fields = opinion.spec.properties.get(name);
      if (!fields) continue;
      const samples = fields.get('timeSamples');
      const isSampled = samples instanceof TimeSamples && samples.times.length > 0;
      if (!isSampled && fields.has('spline')) this.warn(`${quote(name)} is a spline, which is not read`, 'spline');
      const value = isSampled ? samples : fields.get('default');
      if (value === null) return null;
      if (value instanceof Unread) this.warn(`${quote(name)} is ${value.what}, which is not read`, value.what);
      else if (value !== undefined) return new Attribute(value, textOf(fields.get('typeName')), opinion, this.budget);
    }
    return null;
  }

  /** The value at the stage's start, for what is never animated. If the file does animate it, that is reported. */
  value(name: string): Value {
    const attribute = this.attribute(name);
    if (attribute?.isAnimated) this.warn(`${quote(name)} is animated, and is taken at the start time`);
    return attribute?.at(this.stage.start) ?? null;
  }

  number(name: string, fallback: number): number {
    const value = this.value(name);
    return typeof value === 'number' && Number.isFinite(value) ? value : fallback;
  }

  flag(name: string): boolean {
    return Boolean(this.value(name));
  }

  token(name: string, fallback = ''): string {
    const value = this.value(name);
    return typeof value === 'string' ? value : fallback;
  }

  tokens(name: string): readonly string[] | null {
    const value = this.value(name);
    if (!isStrings(value)) return null;
    this.budget.spend('steps', value.length * 8);
    return value;
  }

  /** For an array that is then gone through. */
  numbers(name: string): Numbers | null {
    const value = this.value(name);
    if (!isNumbers(value)) return null;
    this.budget.spend('steps', value.length);
    return value;
  }

  /** The targets of a relationship, or the sources of an attribute, as paths of the stage. */
  targets(name: string, field: 'targetPaths' | 'connectionPaths' = 'targetPaths'): string[] {
    const sources = this.opinions.flatMap(({ spec, site }): ListSource<string, string>[] => {
      const edits = spec.properties.get(name)?.get(field);
      return edits ? [[edits, (path) => this.toStage(path, site, name)]] : [];
    });
    return sources.length > 0 ? composeList(sources, String, this.budget) : [];
  }

  warn(message: string, kind = message): void {
    this.stage.report.warn(quote(this.path), message, kind);
  }

  private toStage(written: string, site: Site, name: string): string | null {
    if (typeof written !== 'string') return null;
    this.budget.spend('steps', written.length / 4);
    let path: string | null = written;
    for (let at: Site | null = site; at && path !== null; at = at.parent) path = at.toParent(path);
    if (path === null) {
      this.warn(`${quote(name)} leads to ${quote(written)}, outside what was referenced`, 'outside');
      return null;
    }
    for (let { instance } = this as Prim; instance; instance = instance.instance) {
      const moved = movePath(path, (instance.data.prototype as Composed).path, instance.path);
      if (moved !== null) return moved;
    }
    return path;
  }
}

const textOf = (value: Value | undefined): string => (typeof value === 'string' ? value : '');
