// The slow part of a load: each product's placement and triangles.
import type { IfcAPI } from 'web-ifc';
import type { Affine } from '../../../base/affine.ts';
import { HelioError, quote } from '../../../base/errors.ts';
import type { Report } from '../../report.ts';
import type { Entities } from '../step/entities.ts';
import { idOf, textOf } from '../step/values.ts';
import { mendAxes } from './axes.ts';
import { importLibrary, type Library, type LibraryUrls, Schema, startLibrary } from './library.ts';
import type { Shape } from './shape.ts';
import { type Item, Tessellator } from './tessellator.ts';

export interface Product {
  /** Its number in the file. */
  readonly id: number;
  readonly globalId: string;
  readonly name: string;
  /** In the world. Null if it has none of its own. */
  readonly placement: Affine | null;
  readonly items: readonly Item[];
}

/** Each costs a new reading of the file. */
const MAX_CRASHES = 4;

/** What the engine says of a fault within WebAssembly tells a user nothing. */
function crashOf(error: unknown): string {
  if (/call stack|recursion/i.test(String(error))) return 'its entities nest too deep';
  return /memory|alloc/i.test(String(error))
    ? 'a count or an index is out of range'
    : 'an entity lacks a value that it needs';
}

/** Reads products through web-ifc, and turns its complaints into warnings. */
export class Products {
  private readonly entities: Entities;
  private readonly report: Report;
  private readonly settings: { readonly urls: LibraryUrls; readonly circleSegments: number };
  private readonly shapes = new Map<string, Shape>();
  private library!: Library;
  private tessellator!: Tessellator;
  private crashes = 0;
  /** Of what is being read, for a warning. */
  private place = '';

  constructor(entities: Entities, report: Report, settings: Products['settings']) {
    this.entities = entities;
    this.report = report;
    this.settings = settings;
  }

  async open(schemaName: string): Promise<Schema> {
    this.library = await importLibrary(this.settings.urls);
    const api = await this.start();
    const schema = new Schema(this.library, api, schemaName);
    this.openModel(api);
    return schema;
  }

  /** A project is not placed: it has other values where a product has its placement. */
  async read(id: number, metersPerUnit: number, isPlaced: boolean, isDrawn: boolean): Promise<Product> {
    const { entities, report, tessellator } = this;
    const [globalId, , name, , , placed, shaped] = entities.valuesOf(id);
    const product = { id, globalId: textOf(globalId), name: textOf(name) };
    this.place = `#${id} ${quote(product.name || product.globalId)}`;
    try {
      const placement = isPlaced && idOf(placed) ? tessellator.placement(idOf(placed), metersPerUnit) : null;
      const lose = () => report.warn(this.place, 'has a shape with no size or place, which was left out');
      return { ...product, placement, items: isDrawn && idOf(shaped) ? tessellator.items(id, lose) : [] };
    } catch (error) {
      const what = `web-ifc failed on it (${crashOf(error)})`;
      if (++this.crashes > MAX_CRASHES)
        throw new HelioError('INVALID_FILE', `${this.place}: ${what}, as on ${MAX_CRASHES} products before`);
      report.warn(this.place, `${what}, so it has no shape`, 'a crash');
      // Nothing in its memory can be trusted any more.
      this.openModel(await this.start());
      return { ...product, placement: null, items: [] };
    }
  }

  private start(): Promise<IfcAPI> {
    return startLibrary(this.library, this.settings.urls, (line) => {
      const said = String(line).replace(/^\[WEB-IFC\]\[\w+\]/, '');
      this.report.warn(this.place, `may be incomplete, as web-ifc says ${quote(said)}`, said.replace(/\d+/g, ''));
    });
  }

  private openModel(api: IfcAPI): void {
    const mends = mendAxes(this.entities);
    try {
      this.tessellator = new Tessellator(api, this.entities.index.text, this.settings.circleSegments, this.shapes);
      this.tessellator.mend(this.library, mends);
    } catch (error) {
      throw new HelioError('INVALID_FILE', `web-ifc could not open it (${crashOf(error)})`, { cause: error });
    }
  }
}
