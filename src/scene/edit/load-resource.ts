import { checkFunction } from '../../base/arguments.ts';
import { invalid } from '../../base/errors.ts';
import type { Resource } from '../../graph/resources/resource.ts';
import type { ResourceTable } from '../../graph/resources/resource-table.ts';
import { Resources, stopLoading } from '../../graph/resources/resources.ts';

/** The standard `AbortSignal`. It is found this way so that the core's types need neither the DOM's nor Node's. */
export type PlatformAbortSignal = typeof globalThis extends { AbortSignal: { prototype: infer Signal } }
  ? Signal
  : { readonly aborted: boolean };

/** How a load ended. It is `'dropped'` if the resource was set, loaded anew or destroyed meanwhile. */
export type LoadResult =
  | {
      /** Whether the resource took what was fetched. */
      outcome: 'ready' | 'dropped';
    }
  | {
      outcome: 'failed';
      /** What `fetch` threw, or the refusal of what it gave. */
      error: unknown;
    };

type Table = Resources<object, object>;

/**
 * Sets a resource of a table to what `fetch` gives, unless that is no longer wanted; `signal` tells so early.
 * If `fetch` fails, a resource that was ready stays as it was, and any other fails. The promise never rejects.
 */
export function loadResource<H extends number, Options, Value>(
  table: ResourceTable<H, Options, Value>,
  handle: H,
  fetch: (signal: PlatformAbortSignal) => NoInfer<Options> | PromiseLike<NoInfer<Options>>,
): Promise<LoadResult> {
  if (!(table instanceof Resources)) throw invalid('table', 'a table of a scene, such as scene.geometries', table);
  const own = table as object as Table;
  const resource = own.resource(handle);
  checkFunction('fetch', fetch);
  if (resource.failure !== null) own.replace(handle, null);
  stopLoading(resource);
  resource.loading = new AbortController();
  return finishLoad(own, resource, resource.loading.signal, fetch);
}

async function finishLoad(
  table: Table,
  resource: Resource,
  signal: AbortSignal,
  fetch: (signal: AbortSignal) => unknown,
): Promise<LoadResult> {
  try {
    // Even a `fetch` that throws at once ends later, outside any transaction.
    const options = await (async () => fetch(signal))();
    if (signal.aborted) return { outcome: 'dropped' };
    resource.loading = null;
    table.set(resource.handle, options as object);
    return { outcome: 'ready' };
  } catch (error) {
    if (signal.aborted) return { outcome: 'dropped' };
    resource.loading = null;
    if (resource.value === null) table.fail(resource.handle, error instanceof Error ? error.message : String(error));
    return { outcome: 'failed', error };
  }
}
