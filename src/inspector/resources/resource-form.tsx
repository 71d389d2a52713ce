import type { Texture } from 'helio-scene';
import { useEffect, useRef, useState } from 'preact/hooks';
import { type Change, fieldsAfter } from '../forms/change.ts';
import { Form } from '../forms/form.tsx';
import { hintsOf, wordsOf } from '../forms/hints.ts';
import { useInspector, useScene } from '../state/context.ts';
import { shortened } from '../ui/format.ts';
import { isReady, type ResourceRef, resourceLabel, tableOf } from './resource-kinds.ts';

/** The fields of a resource, or why it has none. */
export function ResourceForm({ resource }: { resource: ResourceRef }) {
  const state = useInspector();
  const scene = useScene();
  const { kind, handle } = resource;
  const table = tableOf(scene, kind);
  if (!table.has(handle)) return null;
  if (!isReady(scene, resource)) {
    const failure = table.getFailure(handle);
    if (failure !== null) return <p class="danger">It failed to load: {shortened(failure, 1000)}</p>;
    return <p class="muted">It is reserved, and has not been loaded yet.</p>;
  }
  const onChange = (change: Change) =>
    state.edit(
      `${wordsOf(`${change.path[0]}`)} of ${shortened(resourceLabel(scene, resource), 40)}`,
      () => table.update(handle, fieldsAfter(table.get(handle), change) ?? {}),
      { merge: change.continues },
    );
  return (
    <>
      {kind === 'texture' && <Picture image={scene.textures.get(handle).image} />}
      <Form value={table.get(handle)} hints={hintsOf(kind)} onChange={kind === 'prefab' ? undefined : onChange} />
    </>
  );
}

/** In CSS pixels. */
const PICTURE_SIDE = 144;

/** It is painted, as a page's content security policy may forbid an image from a blob. */
function Picture({ image }: { image: Texture['image'] }) {
  const canvas = useRef<HTMLCanvasElement>(null);
  const [caption, setCaption] = useState('');
  useEffect(() => {
    const element = canvas.current as HTMLCanvasElement;
    let isWanted = true;
    const source =
      'pixels' in image
        ? new ImageData(new Uint8ClampedArray(image.pixels), image.width, image.height)
        : new Blob([image.bytes as Uint8Array<ArrayBuffer>], { type: image.mimeType });
    const paint = (bitmap: ImageBitmap) => {
      if (isWanted) {
        const scale = (PICTURE_SIDE * devicePixelRatio) / Math.max(bitmap.width, bitmap.height);
        element.width = Math.ceil(bitmap.width * scale);
        element.height = Math.ceil(bitmap.height * scale);
        const context = element.getContext('2d') as CanvasRenderingContext2D;
        context.imageSmoothingEnabled = scale < 1;
        context.drawImage(bitmap, 0, 0, element.width, element.height);
        setCaption(`${bitmap.width} × ${bitmap.height}`);
      }
      bitmap.close();
    };
    element.width = element.height = 0;
    createImageBitmap(source).then(paint, () => isWanted && setCaption('The browser cannot show this kind of image'));
    return () => {
      isWanted = false;
    };
  }, [image]);
  return (
    <figure class="picture">
      <canvas ref={canvas} />
      <figcaption class="muted">{caption}</figcaption>
    </figure>
  );
}
