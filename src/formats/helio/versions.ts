import { checkInteger } from '../../base/arguments.ts';
import { HelioError } from '../../base/errors.ts';
import type { SceneDocument } from './document.ts';
import { at } from './faults.ts';

/** Turns a document, as decoded and not yet checked, into one of the next version. */
export type Migration = (document: SceneDocument) => SceneDocument;

/** The first leads from version 1 to 2. Adding one raises the version that is written. */
export const MIGRATIONS: readonly Migration[] = [];

export const VERSION = MIGRATIONS.length + 1;

/** A file of which only the version is known so far: a newer one may spell the rest in another way. */
export interface VersionedFile {
  readonly version: number;
  decode(): SceneDocument;
}

/** The file's document, brought to the version that `migrations` end at. */
export function upgrade(file: VersionedFile, migrations = MIGRATIONS): SceneDocument {
  const newest = migrations.length + 1;
  if (checkInteger('the version', file.version, 1) > newest) {
    const known = `this helio-scene reads up to version ${newest}; update the package`;
    throw new HelioError('UNSUPPORTED', `the file is of format version ${file.version}, and ${known}`);
  }
  let document = file.decode();
  for (let version = file.version; version < newest; version++) {
    document = at(`migrating from version ${version}`, () => migrations[version - 1](document));
  }
  return document;
}
