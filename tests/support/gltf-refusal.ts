import { expect } from 'vitest';
import { HelioError } from '../../src/base/errors.ts';

/** The message of the `HelioError` that a load must reject with. */
export async function refusal(load) {
  const outcome = await load.catch((error) => error);
  expect(outcome).toBeInstanceOf(HelioError);
  return outcome.message;
}
