// AssemblyScript. `../../threads/signatures.ts` says what each function does.
import { CULL_SUBTREE, FIT_LEAVES, JOB_DESK_BYTES, JOB_DESKS, JOB_KIND, UPDATE_ROWS } from '../../threads/layout';
import { cullSubtree, joinFound } from './cull';
import { field } from './job';
import { fitLeaves } from './refit';
import { updateRows } from './update';

export { findSubtrees } from './cull';
export { queueLeaves, refitAboveLeaves } from './refit';
export { countBits } from './update';

export function runTask(job: usize, task: u32, thread: u32): void {
  const desk = field(job, JOB_DESKS) + thread * field(job, JOB_DESK_BYTES);
  const kind = field(job, JOB_KIND);
  if (kind === UPDATE_ROWS) updateRows(job, task, desk);
  else if (kind === FIT_LEAVES) fitLeaves(job, task);
  else if (kind === CULL_SUBTREE) cullSubtree(job, task, desk);
  else joinFound(job, task);
}
