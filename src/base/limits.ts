/** Nodes alive in one scene. Their columns must fit 2 GiB of WebAssembly memory. */
export const MAX_NODES = 2 ** 22;

/** Resources of one kind alive in one scene. */
export const MAX_RESOURCES = 2 ** 21;

/** Vertices of one geometry. */
export const MAX_VERTICES = 2 ** 27;

/** Joints of one skin. */
export const MAX_JOINTS = 2 ** 16;

/** Joints that move one vertex. */
export const MAX_INFLUENCES = 16;

/** Morph targets of one geometry. */
export const MAX_MORPH_TARGETS = 2 ** 12;

/** Detail levels of one mesh, the mesh itself included. */
export const MAX_LOD_LEVELS = 16;

/** Bytes of one scene's columns, so that every address is a positive 32-bit integer. */
export const MAX_HEAP_BYTES = 2 ** 31 - 2 ** 16;

/** Levels of nesting in metadata and other JSON values. */
export const MAX_JSON_DEPTH = 256;

/** Bytes of a file that is read or saved. Node reads no more into one buffer. */
export const MAX_FILE_BYTES = 2 ** 31 - 1;
