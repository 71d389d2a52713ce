import { HelioError } from '../base/errors.ts';

interface EmscriptenModule {
  readonly binary: string;
  create(settings: object): Promise<unknown>;
}

/** Runs `start`, which loads a decoder, and words its failure. */
export async function startCodec<Codec>(name: string, start: () => Promise<Codec>): Promise<Codec> {
  try {
    return await start();
  } catch (cause) {
    const reason = String(cause).split('\n')[0];
    const hint = 'it needs WebAssembly, and a content security policy that lets it run';
    throw new HelioError('UNSUPPORTED', `the ${name} decoder did not start (${reason}); ${hint}`, { cause });
  }
}

/** Makes a function that gives a new instance of a decoder each time. Its code is fetched and compiled once. */
export function instancesOf<Codec>(name: string, load: () => Promise<EmscriptenModule>): () => Promise<Codec> {
  let compiled: WebAssembly.Module | undefined;
  return () =>
    startCodec(name, async () => {
      const { binary, create } = await load();
      compiled ??= await WebAssembly.compile(fromBase64(binary));
      const module = compiled;
      return new Promise<Codec>((resolve, reject) => {
        const instantiateWasm = (imports: WebAssembly.Imports, done: (instance: WebAssembly.Instance) => void) => {
          WebAssembly.instantiate(module, imports).then(done).catch(reject);
          return {};
        };
        const silent = () => {};
        create({ instantiateWasm, print: silent, printErr: silent }).then(resolve as (codec: unknown) => void, reject);
      });
    });
}

function fromBase64(text: string): Uint8Array<ArrayBuffer> {
  const characters = atob(text);
  const bytes = new Uint8Array(characters.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = characters.charCodeAt(i);
  return bytes;
}
