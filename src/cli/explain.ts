import { HelioError, quote } from '../base/errors.ts';
import type { NodeHandle } from '../base/handles.ts';
import type { Explanation } from '../view/explain/explanation.ts';
import { lightStageOf } from '../view/lighting/light-stage.ts';
import { aimView, DEFAULT_SIZE } from './choose-camera.ts';
import { type OpenedFile, type OpenOptions, openFile } from './open-file.ts';
import { printLines } from './terminal.ts';

export interface ExplainOptions extends OpenOptions {
  json?: boolean;
  size?: { width: number; height: number };
  camera?: string;
}

const MOST_SUGGESTIONS = 3;

export async function runExplain(file: string, path: string, options: ExplainOptions): Promise<void> {
  const opened = await openFile(file, options);
  const { scene } = opened;
  const node = findNode(opened, path);
  const view = scene.createView();
  const { width, height } = options.size ?? DEFAULT_SIZE;
  const cameraNode = aimView(opened, view, { camera: options.camera, width, height });
  const camera = cameraNode === null ? null : scene.getPath(cameraNode);
  // As a renderer would, so that the explanation tells of shadows.
  lightStageOf(view.culler);
  view.cull();

  const explanation = view.explain(node);
  if (options.json) return printLines([JSON.stringify({ path: scene.getPath(node), camera, ...explanation })]);
  const seenBy = `${camera ?? 'one that frames the whole scene'}, at ${width}x${height}`;
  await printLines(describe(explanation, seenBy));
  // The first question is often about a model's top node, which has no mesh of its own.
  const part = scene.getMesh(node) === null ? firstMeshBelow(opened, node) : null;
  if (part !== null)
    await printLines(['', 'Its first descendant with a mesh:', ...describe(view.explain(part), seenBy)]);
}

function describe({ stage, reason, message, steps }: Explanation, camera: string): string[] {
  return [
    message,
    `stage   ${stage}`,
    `reason  ${reason}`,
    `camera  ${camera}`,
    '',
    ...steps.map((step) => `  ${step.passed ? 'pass' : 'STOP'}  ${step.stage.padEnd(12)}${step.message}`),
  ];
}

function firstMeshBelow({ scene, nodes, parent }: OpenedFile, node: NodeHandle): NodeHandle | null {
  const top = nodes.indexOf(node);
  for (let index = top + 1; parent[index] >= top; index++)
    if (scene.getMesh(nodes[index]) !== null) return nodes[index];
  return null;
}

function findNode({ scene, nodes }: OpenedFile, path: string): NodeHandle {
  const node = scene.find(path);
  if (node !== null) return node;
  const named = nodes.filter((each) => scene.getName(each) === path);
  if (named.length === 1) return named[0];

  const name = path.slice(path.lastIndexOf('/') + 1).toLowerCase();
  const similar = nodes.filter((each) => scene.getName(each).toLowerCase() === name).slice(0, MOST_SUGGESTIONS);
  const advice =
    similar.length > 0
      ? `did you mean ${Array.from(similar, (each) => quote(scene.getPath(each))).join(' or ')}?`
      : '"helio inspect --tree" lists the nodes';
  throw new HelioError('INVALID_ARGUMENT', `no node has the path ${quote(path)}; ${advice}`);
}
