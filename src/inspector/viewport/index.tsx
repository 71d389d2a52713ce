/** What lies over the picture. */
export function Viewport() {
  return null;
}

/** The buttons above the picture. */
export function ViewportToolbar() {
  return null;
}

/** Style sheets, as text. */
export const viewportStyles: string[] = [];
