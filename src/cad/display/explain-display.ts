import type { Stop } from '../../view/explain/explanation.ts';
import { blame, type Subject } from '../../view/explain/scene-stages.ts';
import type { Display } from './display.ts';

const GHOST = 'as a ghost, since ';

/** Why a node that is not shown is hidden or ghosted. */
export function explainDisplay(display: Display, subject: Subject): Stop {
  const { graph, row } = subject;
  const { handles, hierarchy } = graph;
  const mode = display.modeOf(row);
  let marked = row;
  while (marked !== 0 && !display.marks.has(handles.handleOfRow.array[marked])) marked = hierarchy.parent(marked);
  if (marked !== 0) {
    const culprit = blame(subject, marked);
    const given = `${marked === row ? 'it' : `its ancestor ${culprit}`} was given to`;
    if (mode === 'ghosted') return { reason: 'ghosted', message: `${GHOST}${given} ghost()` };
    return { reason: 'part-hidden', message: `${given} hide()` };
  }

  const shown = [...display.marks].filter(([node, mark]) => mark === 'shown' && handles.find(node) !== 0);
  const others = shown.length > 1 ? ` and ${shown.length - 1} more` : '';
  const isolated = shown.length > 0 ? blame(subject, handles.rowOfLive(shown[0][0])) + others : 'no node';
  const message = `it is outside of what is isolated, which is ${isolated}`;
  return mode === 'ghosted' ? { reason: 'ghosted', message: GHOST + message } : { reason: 'not-isolated', message };
}
