// What scripts/build-codecs.ts writes.
declare module '*.generated.js' {
  /** WebAssembly, in base64. */
  export const binary: string;
  export function create(settings: object): Promise<unknown>;
}
