import { HelioError, invalid, quote } from '../../../base/errors.ts';
import { BUILT_IN } from '../../../graph/components/store.ts';
import type { Graph } from '../../../graph/graph.ts';
import type { Referring, ResourceKindName } from '../../../graph/references.ts';
import { Reference, type Values } from '../document.ts';
import { invalidFile } from '../faults.ts';
import { replaceReferences } from '../values.ts';
import { isUnknown } from './unknown-kinds.ts';

interface Kind<Value> extends Referring<Value> {
  readonly name: string;
  make(options: never): Value;
}

/** The nodes that a value may refer to. */
interface NodeScope {
  handleOf(index: number): number;
}

/** The writer leaves no declared field out. In a file that does, many large defaults could fill any memory. */
const MAX_DEFAULT_CHARACTERS = 2 ** 24;

/** Turns the values of a document into a scene's, through the checks of each kind. */
export class ValueReader {
  /** About what was left out, each once. */
  readonly warnings = new Set<string>();
  private readonly graph: Graph;
  private defaultCharacters = 0;

  constructor(graph: Graph) {
    this.graph = graph;
  }

  read<Value extends object>(kind: Kind<Value>, saved: Values, scope: NodeScope): Value {
    if (Object.getPrototypeOf(saved ?? 0) !== Object.prototype) throw invalid('the value', 'an object', saved);
    const handleOf = (reference: Reference): number =>
      reference.kind === 'node' ? scope.handleOf(reference.target as number) : this.resourceOf(reference);
    if (isUnknown(kind)) return replaceReferences(saved, (each) => new Reference(each.kind, handleOf(each))) as Value;

    const referred = new Set<string>();
    const options = replaceReferences(saved, (reference) => {
      const handle = handleOf(reference);
      referred.add(`${reference.kind} ${handle}`);
      return handle;
    });
    const value = kind.make(options as never);
    // A bare number would be taken for the handle of whatever happens to have it.
    const check = (handle: number, wanted = 'node'): number => {
      if (typeof handle === 'number' && referred.has(`${wanted} ${handle}`)) return handle;
      throw invalidFile(`a reference to a ${wanted} is missing, or is to something else; write it as {"$${wanted}":…}`);
    };
    kind.mapReferences?.(value, { node: (node) => check(node), resource: check });
    for (const field in saved) {
      if (!(field in value)) this.warnings.add(`${quote(kind.name)} has no field ${quote(field)}, so it was left out`);
    }
    if (!kind.name.startsWith(BUILT_IN) && this.graph.stores.has(kind.name)) this.countDefaults(value as Values, saved);
    return value;
  }

  private countDefaults(value: Values, saved: Values): void {
    for (const field in value) {
      if (!Object.hasOwn(saved, field)) this.defaultCharacters += field.length + JSON.stringify(value[field]).length;
    }
    if (this.defaultCharacters <= MAX_DEFAULT_CHARACTERS) return;
    throw new HelioError('LIMIT_EXCEEDED', 'the defaults of fields that values leave out come to more than 16 MiB');
  }

  private resourceOf({ kind, target }: Reference): number {
    const handle = this.graph.library.tables.get(kind as ResourceKindName)?.findById(target as string);
    if (handle == null)
      throw invalidFile(`no resource of the kind ${quote(kind)} has the id ${quote(target as string)}`);
    return handle;
  }
}
