import { HelioError } from '../base/errors.ts';

interface EmscriptenModule {
  readonly binary: string;
  create(settings: object): Promise<unknown>;
}

type GrowthCheck = (bytes: number) => boolean;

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

/**
 * Makes a function that gives a new instance of a decoder each time. Its code is fetched and compiled once.
 * `mayGrowTo` is asked before its memory grows; a refusal is an allocation that fails.
 */
export function instancesOf<Codec>(
  name: string,
  load: () => Promise<EmscriptenModule>,
): (mayGrowTo?: GrowthCheck) => Promise<Codec> {
  let compiled: WebAssembly.Module | undefined;
  return (mayGrowTo) =>
    startCodec(name, async () => {
      const { binary, create } = await load();
      compiled ??= await WebAssembly.compile(fromBase64(binary));
      const module = compiled;
      return new Promise<Codec>((resolve, reject) => {
        const instantiateWasm = (imports: WebAssembly.Imports, done: (instance: WebAssembly.Instance) => void) => {
          WebAssembly.instantiate(module, imports)
            .then((instance) => done(mayGrowTo ? confine(instance, mayGrowTo) : instance))
            .catch(reject);
          return {};
        };
        const silent = () => {};
        create({ instantiateWasm, print: silent, printErr: silent }).then(resolve as (codec: unknown) => void, reject);
      });
    });
}

/** Emscripten grows its memory by this one call, and takes a throw for a lack of memory. */
function confine(instance: WebAssembly.Instance, mayGrowTo: GrowthCheck): WebAssembly.Instance {
  const memory = Object.values(instance.exports).find(
    (each) => each instanceof WebAssembly.Memory,
  ) as WebAssembly.Memory;
  const grow = memory.grow.bind(memory);
  memory.grow = (pages) => {
    if (mayGrowTo(memory.buffer.byteLength + pages * 2 ** 16)) return grow(pages);
    throw new RangeError('the memory may not grow');
  };
  return instance;
}

function fromBase64(text: string): Uint8Array<ArrayBuffer> {
  const characters = atob(text);
  const bytes = new Uint8Array(characters.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = characters.charCodeAt(i);
  return bytes;
}
