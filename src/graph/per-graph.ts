import type { Graph } from './graph.ts';

/** A function that makes one thing for each graph, when it is first asked for. */
export function perGraph<T>(make: (graph: Graph) => T): (graph: Graph) => T {
  const made = new WeakMap<Graph, T>();
  return (graph) => {
    const known = made.get(graph);
    if (known) return known;
    graph.assertLive();
    const thing = make(graph);
    made.set(graph, thing);
    return thing;
  };
}
