/** The key to one debug view. */
export interface Legend {
  readonly title: string;
  readonly entries: readonly LegendEntry[];
  /** What is left out, or how to read it. */
  readonly note?: string;
}

export interface LegendEntry {
  readonly label: string;
  readonly color: string;
  /** Whether it stands for lines over the picture, and not for a colour of surfaces. */
  readonly outline?: boolean;
  readonly count?: number;
}

/** Neighbours in a legend differ in lightness too, for those who tell few hues apart. */
export const HUES = {
  grey: '#7c828e',
  blue: '#3d8bff',
  cyan: '#19c3dc',
  green: '#35c77b',
  yellow: '#f7d038',
  amber: '#f5a700',
  orange: '#ff7a1a',
  red: '#e5484d',
  wine: '#8c4452',
  pink: '#ee5fd0',
  violet: '#9b6bff',
} as const;
