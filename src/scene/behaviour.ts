import { checkNumber } from '../base/arguments.ts';
import { HelioError } from '../base/errors.ts';
import type { NodeHandle } from '../base/handles.ts';
import { destroySubtree } from '../graph/destroy-node.ts';
import type { Graph } from '../graph/graph.ts';

/** The first stage of a frame, in which nodes move by themselves: scripts, animations, physics, constraints, shots. */
export class Behaviour {
  private running = false;
  private readonly graph: Graph;

  constructor(graph: Graph) {
    this.graph = graph;
  }

  run(dt: number): void {
    checkNumber('dt', dt, 0);
    this.graph.assertLive();
    if (this.running) throw new HelioError('CONFLICT', 'a script cannot call update; reads and queries need none');
    const { plugs } = this.graph;
    this.running = true;
    try {
      plugs.meter?.lap(null);
      plugs.scripts?.run(dt);
      plugs.meter?.lap('scriptsMs');
      plugs.animations?.run(dt);
      plugs.meter?.lap('animationMs');
      plugs.physics?.run(dt);
      plugs.meter?.lap('physicsMs');
      plugs.constraints?.run(dt);
      plugs.shots?.run(dt);
      plugs.meter?.lap('constraintsMs');
    } finally {
      this.running = false;
    }
  }

  /** Lets the subtree's scripts end first. They may destroy it themselves. */
  destroyNode(node: NodeHandle): void {
    const { graph } = this;
    graph.handles.row(node);
    graph.plugs.scripts?.stopSubtree(node);
    const row = graph.handles.find(node);
    if (row !== 0) destroySubtree(graph, row);
  }

  /** Ends every script and body, then the scene, even if a hook throws. */
  dispose(): void {
    const { graph } = this;
    if (graph.disposed) return;
    try {
      graph.plugs.scripts?.stopSubtree(0);
      graph.plugs.physics?.connect(null);
    } finally {
      graph.dispose();
    }
  }
}
