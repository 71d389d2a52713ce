// A plugin of the build and of the tests alike, so that the tests draw with the shaders that are shipped.

/** Lines keep their numbers, for the compiler's messages, and only a module's own declarations start at the margin. */
const compactWgsl = (code: string): string => code.replace(/[ \t]*\/\/.*/g, '').replace(/^[ \t]+/gm, ' ');

/** Imports a `.wgsl` file as its text, without comments and indentation. */
export const wgsl = {
  name: 'wgsl',
  transform: {
    filter: { id: /\.wgsl$/ },
    handler: (code: string) => ({
      code: `export default ${JSON.stringify(compactWgsl(code))}`,
      map: { mappings: '' },
      moduleType: 'js',
    }),
  },
};
