// A whole file, from its bytes to plain data. It runs in a worker where one can start.
import { HelioError, quote } from '../../../base/errors.ts';
import type { JsonObject } from '../../../base/json.ts';
import type { AssetContent } from '../../../scene/asset.ts';
import { DraftNodes } from '../../draft-nodes.ts';
import { shareRepeats } from '../../repeats/share-repeats.ts';
import { Report } from '../../report.ts';
import type { Descriptions } from '../properties.ts';
import { scanStep } from '../step/scan.ts';
import { stepTextOf } from './container.ts';
import { describe } from './describe.ts';
import { type LibraryUrls, unknownSchema } from './library.ts';
import { Nodes } from './nodes.ts';
import { type Product, Products } from './products.ts';
import { readProject } from './project.ts';
import { readTree } from './tree.ts';
import { checkWorkload } from './workload.ts';

export interface Job {
  readonly bytes: Uint8Array;
  readonly label: string;
  readonly urls: LibraryUrls;
  readonly spaces: boolean;
  readonly properties: boolean;
  readonly mapConversion: boolean;
  readonly circleSegments: number;
  /** Null if repeats are not looked for. */
  readonly repeatTolerance: number | null;
}

export interface Model {
  /** With no components. */
  readonly content: AssetContent;
  /** For each node, the entity that describes it, and its type. */
  readonly entities: Uint32Array;
  readonly types: readonly string[];
  /** Of the project, which is the first node, if the file has one. */
  readonly metadata: JsonObject;
  readonly descriptions: Descriptions | null;
  readonly warnings: readonly string[];
}

/** Told of each step of work, and awaited. */
export type StepListener = (done: number, total: number) => void | Promise<void>;

export async function readIfc(job: Job, step: StepListener): Promise<Model> {
  const report = new Report(job.label);
  try {
    return await read(job, report, step);
  } catch (error) {
    if (!(error instanceof HelioError)) throw error;
    // What fails the checks of a geometry or a node is the file's fault, not the caller's.
    throw report.error(error.code === 'INVALID_ARGUMENT' ? 'INVALID_FILE' : error.code, '', error.detail);
  }
}

async function read(job: Job, report: Report, step: StepListener): Promise<Model> {
  const { schema: version, entities } = scanStep(stepTextOf(job.bytes));
  if (!version.startsWith('IFC')) throw unknownSchema(version);
  const reader = new Products(entities, report, job);
  const schema = await reader.open(version);
  const { classes } = entities.index;
  for (const name of classes.filter((each) => !schema.has(each)))
    report.warn('', `${quote(name)} is no class of ${version}, and was left out`, 'a foreign class');

  const project = readProject(entities, version);
  if (project.id === 0) report.warn('', 'has no project, so its lengths were taken as metres');
  const tree = readTree(entities, project.id, entities.ofClass(schema.kindOf('IFCPRODUCT')), report);
  // Before the slow part.
  new DraftNodes().expect(tree.ids.length);
  const rooms = new Set(classes.filter(schema.kindOf('IFCSPACE', 'IFCSPATIALZONE', 'IFCEXTERNALSPATIALELEMENT')));
  const voids = new Set(classes.filter(schema.kindOf('IFCFEATUREELEMENTSUBTRACTION', 'IFCVIRTUALELEMENT')));
  const isDrawn = (id: number, name = entities.classOf(id)) =>
    id !== project.id && !voids.has(name) && (job.spaces || !rooms.has(name));
  const endless = checkWorkload(entities, tree, isDrawn);
  const descriptions = job.properties ? describe(entities, schema) : null;
  const total = tree.ids.length * 2;
  const products: Product[] = [];
  for (const id of tree.ids) {
    await step(products.length, total);
    if (endless.has(id))
      report.warn(
        `#${id}`,
        'has a shape that holds itself, or an angle or a degree out of all range, and was left without it',
      );
    products.push(await reader.read(id, project.metersPerUnit, id !== project.id, isDrawn(id) && !endless.has(id)));
  }

  if (job.mapConversion && !project.mapFromModel) report.warn('', 'has no map conversion to apply');
  const nodes = new Nodes(products, job.mapConversion ? project.mapFromModel : null, report);
  const spellings = new Map(classes.map((name) => [name, schema.spelling(name)]));
  for (const [i, product] of products.entries()) {
    await step(products.length + i, total);
    const name = entities.classOf(product.id);
    nodes.add(product, tree.parents[i], spellings.get(name) as string, rooms.has(name));
  }

  const { geometries, materials, list } = nodes.meshes;
  const empty = { textures: [], skeletons: [], clips: [], cameras: [], lights: new Map(), components: [], hidden: [] };
  const content = { nodes: nodes.drafts.columns(), geometries, materials, meshes: list, ...empty };
  const tolerance = job.repeatTolerance;
  const pause = () => step(total, total);
  return {
    content: tolerance === null ? content : await shareRepeats(content, { tolerance, wasFloats: false, pause }),
    entities: Uint32Array.from(nodes.entities),
    types: nodes.types,
    metadata: project.metadata,
    descriptions,
    warnings: report.warnings(),
  };
}
