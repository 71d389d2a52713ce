// The logical schema, which docs/formats/file-format.md specifies. A scene is captured as a document, and
// each encoding only spells that out:
//
//   Scene ── capture ──▶ SceneDocument ── encode ──▶ bytes
//   Scene ◀── restore ── SceneDocument ◀── upgrade ◀── decode ── bytes
import type { Fields } from '../../scene/components/fields.ts';

/** Lists, plain objects, primitives, typed arrays and references. */
export type Value = unknown;

export type Values = Readonly<Record<string, Value>>;

/** What a value holds in place of a handle. */
export class Reference {
  /** `'node'`, or a kind of resource. */
  readonly kind: string;
  /** A node's index in its table, or a resource's id. */
  readonly target: number | string;

  constructor(kind: string, target: number | string) {
    this.kind = kind;
    this.target = target;
  }
}

export interface SceneDocument {
  readonly declarations: readonly Declaration[];
  readonly resources: readonly ResourceEntry[];
  readonly nodes: NodeTable;
}

/** A kind of component that an application defined. */
export interface Declaration {
  readonly name: string;
  readonly fields: Fields;
  readonly defaults?: Values;
}

/** With no value, a resource is pending, or if it has a `failure`, failed. */
export interface ResourceEntry {
  readonly kind: string;
  readonly id: string;
  readonly uri?: string;
  /** It goes with its last user. */
  readonly counted?: boolean;
  readonly failure?: string;
  readonly value?: Values;
  /** Of a prefab. */
  readonly nodes?: NodeTable;
}

export const HIDDEN_BIT = 1;
export const DISABLED_BIT = 2;

/** Nodes as columns, in any order; siblings are in the order of their indices. What all lack is left out. */
export interface NodeTable {
  /** −1 for a root. */
  readonly parent: ArrayLike<number>;
  /** As in `PackedIds`. */
  readonly stems: readonly string[];
  readonly stem?: ArrayLike<number>;
  readonly serial: ArrayLike<number>;
  readonly names?: readonly string[];
  readonly positions: ArrayLike<number>;
  readonly quaternions: ArrayLike<number>;
  readonly scales: ArrayLike<number>;
  /** The nodes that have a shear, ascending, and 5 numbers for each. */
  readonly sheared?: ArrayLike<number>;
  readonly shears?: ArrayLike<number>;
  /** `HIDDEN_BIT` and `DISABLED_BIT`. */
  readonly switches?: ArrayLike<number>;
  readonly colors?: ArrayLike<number>;
  readonly highlights?: ArrayLike<number>;
  /** A place in `renderers`, or −1. */
  readonly renderer: ArrayLike<number>;
  readonly renderers: readonly Values[];
  readonly components: readonly ComponentList[];
}

export interface ComponentList {
  readonly kind: string;
  /** Ascending. */
  readonly nodes: ArrayLike<number>;
  readonly values: readonly Values[];
}
