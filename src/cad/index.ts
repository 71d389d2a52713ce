export {
  getDisplay,
  ghost,
  type HighlightOptions,
  hide,
  highlight,
  type IsolateOptions,
  isolate,
  show,
  showAll,
} from './display/commands.ts';
export type { DisplayMode } from './display/display.ts';
export { type DisplayState, getDisplayState, setDisplayState } from './display/state.ts';
