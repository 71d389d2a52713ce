import { checkInteger, checkObject, checkVec3 } from '../../base/arguments.ts';
import type { NodeHandle } from '../../base/handles.ts';
import { checkDirection } from '../../base/rotation.ts';
import { unitQuaternion } from '../../graph/poses.ts';
import { nodeOrNull, type References } from '../../graph/references.ts';

/** A rule is its target alone, or the target with settings. One whose target is null or destroyed does nothing. */
export type ConstraintRuleOptions<Setting extends string> =
  | NodeHandle
  | null
  | ({
      /** The node to follow. */ target: NodeHandle | null;
    } & Partial<Record<Setting, ArrayLike<number>>>);

/** Places a node by other nodes, in world space, in each `scene.update`. The rules apply in the order below. */
export interface ConstraintOptions {
  /** Stands as a child of the target would, with this local pose. Default: the identity. */
  parent?: ConstraintRuleOptions<'position' | 'quaternion' | 'scale'>;
  /** Takes the target's position, plus `offset` along the world's axes. */
  copyPosition?: ConstraintRuleOptions<'offset'>;
  /** Takes the target's rotation, and turns further by the quaternion `offset` about its own axes. */
  copyRotation?: ConstraintRuleOptions<'offset'>;
  /** Turns −Z to the target, with +Y as near to `up` (default: +Y) as it can be, and turns further by `offset`. */
  lookAt?: ConstraintRuleOptions<'up' | 'offset'>;
  /** Takes the target's scale, times `offset`. */
  copyScale?: ConstraintRuleOptions<'offset'>;
}

/** A rule with every setting filled in; null if there is none. */
export type ConstraintRule<Setting extends string> = Readonly<
  { target: NodeHandle | null } & Record<Setting, readonly number[]>
> | null;

/** A constraint with every default filled in. */
export interface Constraint extends Readonly<ConstraintOptions> {
  readonly parent: ConstraintRule<'position' | 'quaternion' | 'scale'>;
  readonly copyPosition: ConstraintRule<'offset'>;
  readonly copyRotation: ConstraintRule<'offset'>;
  readonly lookAt: ConstraintRule<'up' | 'offset'>;
  readonly copyScale: ConstraintRule<'offset'>;
}

type Numbers = ArrayLike<number>;
type Setting = readonly [fallback: Numbers, check: (name: string, value: Numbers) => Numbers];

const SHIFT: Setting = [[0, 0, 0], checkVec3];
const TURN: Setting = [[0, 0, 0, 1], unitQuaternion];
const FACTOR: Setting = [[1, 1, 1], checkVec3];
const UP: Setting = [[0, 1, 0], (name, value) => checkDirection(name, value) && value];

const RULES: Readonly<Record<keyof Constraint, Readonly<Record<string, Setting>>>> = {
  parent: { position: SHIFT, quaternion: TURN, scale: FACTOR },
  copyPosition: { offset: SHIFT },
  copyRotation: { offset: TURN },
  lookAt: { up: UP, offset: TURN },
  copyScale: { offset: FACTOR },
};

const NAMES = /* @__PURE__ */ Object.keys(RULES) as (keyof Constraint)[];

export function makeConstraint(options: ConstraintOptions): Constraint {
  checkObject('constraint', options);
  const rules = NAMES.map((name) => {
    const given = options[name];
    if (given == null) return [name, null];
    const rule: Record<string, unknown> = typeof given === 'number' ? { target: given } : checkObject(name, given);
    const settings = Object.entries(RULES[name]).map(([key, [fallback, check]]) => [
      key,
      Object.freeze(Array.from(check(`${name}.${key}`, (rule[key] ?? fallback) as Numbers))),
    ]);
    const target = rule.target === null ? null : checkInteger(`${name}.target`, rule.target as number);
    return [name, Object.freeze({ target, ...Object.fromEntries(settings) })];
  });
  return Object.fromEntries(rules);
}

export function mapConstraint(constraint: Constraint, to: References): ConstraintOptions {
  const rules = NAMES.map((name) => {
    const rule = constraint[name];
    return [name, rule && { ...rule, target: nodeOrNull(to, rule.target) }];
  });
  return Object.fromEntries(rules);
}

export const targetsOf = (constraint: Constraint | null): NodeHandle[] =>
  NAMES.flatMap((name) => constraint?.[name]?.target ?? []);

const FIELDS_SET: Readonly<Record<keyof Constraint, readonly string[]>> = {
  parent: ['position', 'quaternion', 'scale', 'shear'],
  copyPosition: ['position'],
  copyRotation: ['quaternion'],
  lookAt: ['quaternion'],
  copyScale: ['scale'],
};

/** The parts of a local pose that the rules with live targets set. */
export const fieldsSetBy = (constraint: Constraint, isLive: (node: NodeHandle) => boolean): string[] =>
  NAMES.flatMap((name) => (isLive(constraint[name]?.target ?? 0) ? FIELDS_SET[name] : []));
