// The image of a texture is the one part of a value that is not saved as it is: a bitmap is no data,
// and textures that differ only in sampling share one image.
import { checkObject, checkString } from '../../base/arguments.ts';
import { quote } from '../../base/errors.ts';
import { copyImage, type Texture } from '../../graph/resources/texture.ts';
import type { ResourceEntry, Values } from './document.ts';
import { invalidFile } from './faults.ts';

type Image = Texture['image'];

/** Returns the function that gives a texture's value for a document. Textures must come in the file's order. */
export function imageSaver(): (texture: Texture, id: string) => Values {
  const firstUsers = new Map<Image, string>();
  return (texture, id) => {
    const sameAs = firstUsers.get(texture.image);
    if (sameAs !== undefined) return { ...texture, image: { sameAs } };
    firstUsers.set(texture.image, id);
    return { ...texture, image: { ...texture.image, bitmap: undefined } };
  };
}

/** Returns the function that gives the image of the texture with an id. */
export function imageLoader(resources: readonly ResourceEntry[]): (id: string) => Image {
  const saved = new Map(resources.flatMap(({ kind, id, value }) => (kind === 'texture' ? [[id, value?.image]] : [])));
  const images = new Map<string, Image>();
  return (id) => {
    const { sameAs = id } = checkObject('image', saved.get(id) as { sameAs?: string });
    const source = saved.get(checkString('image.sameAs', sameAs)) as Image | undefined;
    if (!source || 'sameAs' in checkObject('image', source))
      throw invalidFile(`no texture ${quote(sameAs)} has an image of its own`);
    const image = images.get(sameAs) ?? copyImage({ ...source, bitmap: undefined });
    images.set(sameAs, image);
    return image;
  };
}
