import fieldsSource from './row-fields.wgsl';
import placeSource from './rows.wgsl';

export { BulkDraw } from './bulk-draw.ts';
export { RowBuffers } from './row-buffers.ts';
export { RowSupplies } from './row-supplies.ts';
export const rowsSource = `${fieldsSource}\n${placeSource}`;
