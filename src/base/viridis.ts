import { colorFromHex } from './srgb.ts';

/** Five linear stops of viridis (Smith and van der Walt 2015). Its lightness rises evenly, so it reads without colour vision. */
export const VIRIDIS = /* @__PURE__ */ [0x440154, 0x3b528b, 0x21918c, 0x5ec962, 0xfde725].map(colorFromHex);
