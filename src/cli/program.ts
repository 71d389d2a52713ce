import { createRequire } from 'node:module';
import { Command, CommanderError, InvalidArgumentError } from 'commander';
import { HelioError } from '../base/errors.ts';
import { DEFAULT_SIZE } from './choose-camera.ts';
import { runConvert, WRITABLE, writerFor } from './convert.ts';
import { runExplain } from './explain.ts';
import { runInspect } from './inspect.ts';
import { installer } from './installation.ts';
import { READABLE } from './readers.ts';
import { printable } from './terminal.ts';
import { runTile } from './tile/tile.ts';
import { oneOf } from './word-lists.ts';

const DONE = 0;
const BAD_INPUT = 1;
const BAD_USAGE = 2;

/** The side of the largest texture that common GPUs have. */
const MAX_SIDE = 16384;
const OTHER_PICTURES = ['.jpg', '.jpeg', '.webp', '.avif', '.gif', '.bmp', '.tif', '.tiff', '.exr', '.hdr'];
/** With normals and uvs, a tile is then about 1 MB. */
const TILE_TRIANGLES = 40_000;
const LEAST_TILE_TRIANGLES = 100;

/** Runs the command line, and returns the exit status. */
export async function runProgram(args: readonly string[]): Promise<number> {
  try {
    await declareCommands().parseAsync(args, { from: 'user' });
    return DONE;
  } catch (error) {
    // Commander has printed its own message, or the help that was asked for.
    if (error instanceof CommanderError) return error.exitCode === 0 ? DONE : BAD_USAGE;
    const message = error instanceof HelioError ? error.message : `unexpected ${error}`;
    const advice = message.replace(/; run: npm install(?= [^;]+$)/, () => `; run: ${installer()}`);
    process.stderr.write(`helio: ${advice.split('\n').map(printable).join('\n')}\n`);
    return BAD_INPUT;
  }
}

function declareCommands(): Command {
  const program = new Command('helio')
    .description('Draws, examines and converts 3D scene files.')
    .version(createRequire(import.meta.url)('helio-scene/package.json').version)
    .addHelpText(
      'after',
      '\nExit status: 0 done, 1 bad input, 2 bad usage. "helio COMMAND --help" lists a command\'s flags.',
    )
    .showHelpAfterError('Add --help to see the usage.')
    .exitOverride();
  const fileCommand = (name: string, description: string) =>
    program
      .command(name)
      .description(description)
      .argument('<file>', `a ${oneOf(READABLE)} file, by its path or URL`);

  const render = fileCommand('render', 'draw a frame to a PNG file')
    .requiredOption('-o, --output <out.png>', 'where to write the picture', parsePicture)
    .option(
      '--time <seconds>',
      'the moment of the animations to show (default: none, so the file is at rest)',
      parseTime,
    )
    .option('--animation <name>', 'the one to play, by its name or number (default: each that no earlier one overlaps)')
    .option('--edges', 'outline the creases and borders of each part')
    .option('--environment <file.hdr>', 'a panorama to light the scene with, and to show behind it')
    .option(
      '--exposure <factor>',
      "multiplies all light (default: 1, with a file's lights dimmed to suit)",
      parseExposure,
    )
    .action(async (file, options) => {
      // Only this command needs the GPU's modules.
      const { runRender } = await import('./render.ts');
      await runRender(file, options);
    });

  const inspect = fileCommand('inspect', "print a scene's statistics and hierarchy")
    .option('--json', 'print JSON')
    .option('--tree', 'list every node')
    .action(runInspect);

  const explain = fileCommand('explain', 'tell why a node is or is not drawn')
    .argument('<node-path>', 'as "helio inspect --tree" shows it, such as Car/Wheel; or a name that only one node has')
    .option('--json', 'print JSON')
    .action(runExplain);

  const convert = fileCommand('convert', 'write a scene in another format')
    .argument('<out>', `the ${oneOf(WRITABLE)} file to write`, parseOutput)
    .action(runConvert);

  const tile = fileCommand('tile', 'cut a scene into a 3D Tiles tileset, with simplified parents')
    .argument('<out-dir>', 'a new or empty folder, for tileset.json and its tiles')
    .option('--triangles <count>', 'about the most in one tile', parseTriangles, TILE_TRIANGLES)
    .action(runTile);

  const view = program
    .command('view')
    .description('open the inspector in a browser, and print its address')
    .argument('[file]', `a ${oneOf(READABLE)} file, or a folder of them (default: a gallery of examples)`)
    .option('--port <number>', 'on 127.0.0.1; 0 takes any that is free (default: 4350, or else a free one)', parsePort)
    .option('--no-open', 'start no browser')
    .action(async (file, options) => {
      const { runView } = await import('./view/view.ts');
      await runView(file, options);
    });

  for (const command of [render, explain]) {
    command
      .option('--size <WxH>', `in pixels (default: ${DEFAULT_SIZE.width}x${DEFAULT_SIZE.height})`, parseSize)
      .option('--camera <name>', "a camera node (default: the file's first, else one that frames the scene)");
  }
  for (const command of [render, inspect, explain, convert, tile]) {
    command
      .option(
        '--variant <name>',
        'a material variant, or a USD one as /Car{paint=red}; "helio inspect" lists them; may be repeated',
        (name, earlier: string[] = []) => [...earlier, name],
      )
      .option('--allow-outside-folder', 'let the file refer to files outside its folder')
      .option('--allow-network', 'let the file refer to files on any HTTP server')
      .option('--accept-edits', 'take lines of a .helio.jsonl file whose checksums do not match');
  }
  for (const command of [render, inspect, explain, convert, tile, view]) {
    command.option('--find-repeats', 'let parts of one shape share a geometry, also if their transforms are baked');
  }
  return program;
}

function parseOutput(path: string): string {
  if (writerFor(path)) return path;
  throw new InvalidArgumentError(`Give a name that ends in ${oneOf(WRITABLE)}.`);
}

/** A name with any other ending, or none, may be a pipe or a draft. */
function parsePicture(path: string): string {
  const isOther = [...READABLE, ...OTHER_PICTURES].some((extension) => path.toLowerCase().endsWith(extension));
  if (!isOther) return path;
  throw new InvalidArgumentError('The picture is a PNG; give a name that ends in .png.');
}

function parseSize(text: string): { width: number; height: number } {
  const [, width, height] = Array.from(/^(\d+)[x×](\d+)$/i.exec(text) ?? [], Number);
  if ([width, height].every((side) => side >= 1 && side <= MAX_SIDE)) return { width, height };
  throw new InvalidArgumentError(`Give a width and a height from 1 to ${MAX_SIDE}, such as 1920x1080.`);
}

function parseTriangles(text: string): number {
  const count = Number(text);
  if (Number.isInteger(count) && count >= LEAST_TILE_TRIANGLES) return count;
  throw new InvalidArgumentError(`Give a whole number, ${LEAST_TILE_TRIANGLES} or more.`);
}

function parsePort(text: string): number {
  if (/^\d+$/.test(text) && Number(text) < 2 ** 16) return Number(text);
  throw new InvalidArgumentError('Give a whole number from 0 to 65535.');
}

function parseExposure(text: string): number {
  const factor = Number(text);
  if (Number.isFinite(factor) && factor > 0) return factor;
  throw new InvalidArgumentError('Give a number above 0, such as 0.5.');
}

function parseTime(text: string): number {
  const seconds = text.trim() === '' ? Number.NaN : Number(text);
  if (Number.isFinite(seconds) && seconds >= 0) return seconds;
  throw new InvalidArgumentError('Give a number of seconds, 0 or more, such as 1.5.');
}
