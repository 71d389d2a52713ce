// The one file that knows glTF-Transform. Its document gets what ends up in the buffer. The rest of the JSON goes in
// as it is drafted: its nodes would cost kilobytes each, and lose what is within 1e-5 of a default.
import type { Accessor, Document, Primitive, PrimitiveTarget, WriterContext } from '@gltf-transform/core';
import { HelioError } from '../../../base/errors.ts';
import { peerRefusal } from '../../../codecs/optional-peer.ts';
import { encodePng } from '../../png.ts';
import { type Attributes, type Draft, type Numbers, once } from './draft.ts';

/** A GLB file gives its length in 32 bits. */
const MAX_GLB_BYTES = 2 ** 32 - 1;

/** Keeps an image out of the file, and gives its URI. */
export type ImageKeeper = (bytes: Uint8Array, mimeType: string) => Promise<string>;

export async function pack(draft: Draft, keepImage?: ImageKeeper): Promise<Uint8Array<ArrayBuffer>> {
  const library = await import('@gltf-transform/core').catch((cause) => {
    throw peerRefusal('@gltf-transform/core', 'exporting glTF', cause);
  });
  const document = new library.Document().setLogger(new library.Logger(library.Logger.Verbosity.SILENT));
  const accessors = addNumbers(document, draft);
  const images: { name: string; uri: string }[] = [];
  for (const { name, image, mimeType } of draft.images) {
    const bytes = 'bytes' in image ? image.bytes : await encodePng(image);
    if (keepImage) images.push({ name, uri: await keepImage(bytes, mimeType) });
    else document.createTexture(name).setMimeType(mimeType).setImage(bytes);
  }
  if (accessors.size + draft.images.length > images.length) {
    const buffer = document.createBuffer();
    for (const accessor of accessors.values()) accessor.setBuffer(buffer);
  }

  class Overlay extends library.Extension {
    static override readonly EXTENSION_NAME = 'overlay';
    override readonly extensionName = 'overlay';

    override read(): this {
      return this;
    }

    override write({ jsonDoc, accessorIndexMap }: WriterContext): this {
      for (const [numbers, accessor] of accessors) numbers.index = accessorIndexMap.get(accessor) as number;
      if (keepImage) jsonDoc.json.images = images;
      Object.assign(jsonDoc.json, draft.root, draft.lists, {
        asset: { version: '2.0', generator: `helio-scene, with ${jsonDoc.json.asset.generator}` },
        scene: 0,
        extensionsUsed: [...draft.used].sort(),
        extensionsRequired: [...draft.required].sort(),
      });
      return this;
    }
  }
  document.createExtension(Overlay);
  try {
    const bytes = await new library.WebIO()
      .setLogger(document.getLogger())
      .registerExtensions([Overlay])
      .writeBinary(document);
    if (bytes.length > MAX_GLB_BYTES) throw new RangeError('it is over 4 GiB');
    return bytes;
  } catch (cause) {
    if (!(cause instanceof RangeError)) throw cause;
    throw new HelioError('LIMIT_EXCEEDED', `the scene is too large for one .glb file: ${cause.message}`, { cause });
  }
}

/** A scene holds doubles, and products of floats. */
function finite(array: Numbers['array']): Numbers['array'] {
  for (let i = 0; array instanceof Float32Array && i < array.length; i++) {
    if (array[i] * 0 !== 0)
      throw new HelioError('LIMIT_EXCEEDED', "the scene has a number beyond glTF's 32-bit floats");
  }
  return array;
}

/** The writer aligns, interleaves and bounds an accessor by what refers to it. */
function addNumbers(document: Document, { lists, otherNumbers }: Draft): Map<Numbers, Accessor> {
  const accessors = new Map<Numbers, Accessor>();
  const accessorOf = (numbers: Numbers) =>
    once(accessors, numbers, () =>
      document.createAccessor().setType(numbers.type).setArray(finite(numbers.array)).setSparse(numbers.sparse),
    );
  const seen = new Set<Attributes>();
  const fill = (create: () => Primitive | PrimitiveTarget, attributes: Attributes) => {
    if (seen.has(attributes)) return;
    seen.add(attributes);
    const owner = create();
    for (const [semantic, numbers] of Object.entries(attributes)) owner.setAttribute(semantic, accessorOf(numbers));
  };
  for (const { attributes, indices, targets = [] } of lists.meshes.flatMap(({ primitives }) => primitives)) {
    fill(() => document.createPrimitive().setIndices(indices ? accessorOf(indices) : null), attributes);
    for (const target of targets) fill(() => document.createPrimitiveTarget(), target);
  }
  for (const { input, output } of lists.animations.flatMap(({ samplers }) => samplers)) {
    if (accessors.has(input) && accessors.has(output)) continue;
    document.createAnimationSampler().setInput(accessorOf(input)).setOutput(accessorOf(output));
  }
  for (const { inverseBindMatrices } of lists.skins)
    document.createSkin().setInverseBindMatrices(accessorOf(inverseBindMatrices));
  otherNumbers.forEach(accessorOf);
  return accessors;
}
