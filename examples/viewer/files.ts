// Opens files that are dropped or chosen, and saves the scene with its sets and viewpoints. Each reader is fetched on first use.
import { Scene } from 'helio-scene';
import { byId, make, say } from './dom.ts';
import type { Viewer } from './viewer.ts';

const MODEL = /\.(ifc|ifczip|glb|gltf|helio)$/i;

async function read(
  file: File,
  siblings: File[],
  signal: AbortSignal,
): Promise<{ scene: Scene; warnings: readonly string[] }> {
  const onProgress = ({ loaded, total }: { loaded: number; total: number }) =>
    say(`Opening ${file.name}: ${Math.round((100 * loaded) / (total || 1))}%`);
  if (/\.helio$/i.test(file.name)) {
    const { loadScene } = await import('helio-scene/file');
    return { scene: await loadScene(file, { signal, onProgress }), warnings: [] };
  }
  const resolve = (path: string) => siblings.find(({ name }) => name === path.split('/').pop()) ?? null;
  const asset = /\.ifc(zip)?$/i.test(file.name)
    ? await (await import('helio-scene/ifc')).loadIfc(file, { signal, onProgress })
    : await (await import('helio-scene/gltf')).loadGltf(file, { signal, onProgress, resolve });
  const scene = new Scene();
  scene.instantiate(asset);
  return { scene, warnings: asset.warnings };
}

export function addFiles(viewer: Viewer): void {
  const [chooser, title] = [byId('files'), byId('title')];
  let loading: AbortController | undefined;

  async function open(files: File[]): Promise<void> {
    const file = files.find(({ name }) => MODEL.test(name));
    if (!file) return say('Open an .ifc, .glb or .helio file, or a .gltf file together with those that it refers to.');
    loading?.abort();
    loading = new AbortController();
    const { signal } = loading;
    try {
      say(`Opening ${file.name}`);
      const { scene, warnings } = await read(file, files, signal);
      if (signal.aborted) return scene.dispose();
      viewer.open(scene, [-1, -0.7, -1.2]);
      title.textContent = file.name.replace(MODEL, '');
      if (warnings.length > 0) say(warnings[0] + (warnings.length > 1 ? ` (and ${warnings.length - 1} more)` : ''));
    } catch (error) {
      if (!signal.aborted) say(`Cannot open it: ${(error as Error).message}`);
    }
  }

  byId('open').onclick = () => chooser.click();
  chooser.onchange = () => {
    void open([...(chooser.files ?? [])]);
    chooser.value = '';
  };
  addEventListener('dragover', (event) => event.preventDefault());
  addEventListener('drop', (event) => {
    event.preventDefault();
    void open([...(event.dataTransfer?.files ?? [])]);
  });
  byId('save').onclick = async () => {
    const { saveScene } = await import('helio-scene/file');
    const href = URL.createObjectURL(new Blob([await saveScene(viewer.scene)]));
    make('a', { href, download: `${title.textContent}.helio` }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  };
}
