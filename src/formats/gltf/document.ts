import { quote } from '../../base/errors.ts';
import type { Report } from '../report.ts';
import { type Fields, type JsonList, JsonObject } from './json.ts';

const READ_EXTENSIONS: readonly string[] = [
  'EXT_mesh_gpu_instancing',
  'EXT_meshopt_compression',
  'EXT_texture_avif',
  'EXT_texture_webp',
  'KHR_animation_pointer',
  'KHR_draco_mesh_compression',
  'KHR_lights_punctual',
  'KHR_materials_emissive_strength',
  'KHR_materials_pbrSpecularGlossiness',
  'KHR_materials_unlit',
  'KHR_materials_variants',
  'KHR_mesh_quantization',
  'KHR_meshopt_compression',
  'KHR_node_visibility',
  'KHR_texture_basisu',
  'KHR_texture_transform',
  'MSFT_lod',
];

/** Kept as data on their materials, as any other is, and drawn from that. */
const DRAWN_EXTENSIONS: readonly string[] = ['KHR_materials_clearcoat', 'KHR_materials_sheen'];
const SUPPORTED_EXTENSIONS = [...READ_EXTENSIONS, ...DRAWN_EXTENSIONS];

/** Keeps the messages about a file that names endless extensions short. */
const MOST_EXTENSIONS_NAMED = 64;

/** A file's JSON, of a version and with required extensions that can be read. */
export class Document {
  readonly root: JsonObject;
  readonly accessors: JsonList;
  readonly animations: JsonList;
  readonly buffers: JsonList;
  readonly bufferViews: JsonList;
  readonly cameras: JsonList;
  readonly images: JsonList;
  readonly materials: JsonList;
  readonly meshes: JsonList;
  readonly nodes: JsonList;
  readonly samplers: JsonList;
  readonly scenes: JsonList;
  readonly skins: JsonList;
  readonly textures: JsonList;
  private readonly required: ReadonlySet<string>;
  private readonly seenExtensions = new Set(SUPPORTED_EXTENSIONS);

  constructor(json: Fields, report: Report) {
    const root = new JsonObject(report, null, '', json);
    checkVersion(root);
    checkRequiredExtensions(root.list('extensionsRequired'));
    this.required = new Set(root.list('extensionsRequired').strings());
    this.root = root;
    this.accessors = root.list('accessors');
    this.animations = root.list('animations');
    this.buffers = root.list('buffers');
    this.bufferViews = root.list('bufferViews');
    this.cameras = root.list('cameras');
    this.images = root.list('images');
    this.materials = root.list('materials');
    this.meshes = root.list('meshes');
    this.nodes = root.list('nodes');
    this.samplers = root.list('samplers');
    this.scenes = root.list('scenes');
    this.skins = root.list('skins');
    this.textures = root.list('textures');

    this.extensionsOf(root);
  }

  /** An object's extensions. Those that are not read are reported, even if the file did not declare them. */
  extensionsOf(owner: JsonObject): JsonObject {
    const extensions = owner.object('extensions');
    for (const name in extensions.fields) this.noteExtension(owner, 'extensions', name);
    return extensions;
  }

  reads(extension: string): boolean {
    return READ_EXTENSIONS.includes(extension);
  }

  requires(extension: string): boolean {
    return this.required.has(extension);
  }

  /** Reports an extension of a material, once. Call it before `extensionsOf`. */
  noteKept(material: JsonObject, name: string): void {
    const roughly = 'is kept, but drawn only as blending, and not at all where it has a texture';
    const fate = name === 'KHR_materials_transmission' ? roughly : 'is kept, but not drawn';
    this.noteExtension(material, 'extensions', name, fate);
  }

  /** Reports the declared extensions that nothing has met. Call it after all is planned. */
  noteDeclared(): void {
    const { root } = this;
    for (const name of root.list('extensionsUsed').strings()) this.noteExtension(root, 'extensionsUsed', name);
  }

  private noteExtension(owner: JsonObject, key: string, name: string, fate = 'is not read'): void {
    if (this.seenExtensions.has(name)) return;
    this.seenExtensions.add(name);
    const kind = this.seenExtensions.size > MOST_EXTENSIONS_NAMED ? 'further extensions' : undefined;
    owner.warn(key, `the optional extension ${quote(name)} ${fate}`, kind);
  }
}

function checkVersion(root: JsonObject): void {
  if (!root.has('asset')) throw root.error('asset', 'is missing, so this JSON is not glTF');
  const asset = root.object('asset');
  const key = asset.has('minVersion') ? 'minVersion' : 'version';
  // Some writers give the version as a number.
  const version = typeof asset.fields[key] === 'number' ? String(asset.fields[key]) : asset.string(key);
  if (!/^\d+(\.\d+){0,2}$/.test(version)) throw asset.mismatch(key, 'a version such as "2.0"', version);
  // A later 2.x can be read, unless the file says that it needs one.
  const [major, minor = 0] = version.split('.').map(Number);
  if (major !== 2 || (key === 'minVersion' && minor > 0)) {
    throw asset.error(key, `glTF version ${quote(version)} is not read; export as glTF 2.0`, 'UNSUPPORTED');
  }
}

function checkRequiredExtensions(required: JsonList): void {
  const unread = [...new Set(required.strings())].filter((name) => !SUPPORTED_EXTENSIONS.includes(name));
  if (unread.length === 0) return;
  const names = unread.slice(0, MOST_EXTENSIONS_NAMED).map(quote).join(', ');
  const rest = unread.length > 1 ? 'are not read; export without them' : 'is not read; export without it';
  throw required.error('', `the file requires ${names}, which ${rest}`, 'UNSUPPORTED');
}
