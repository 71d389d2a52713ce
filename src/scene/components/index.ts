// Kinds of component of your own, and tags.

export { defineComponent } from './define-component.ts';
export type { CustomStore } from './dense-store.ts';
export type { ComponentColumns, ComponentOptions, ComponentValue, Fields, FieldType, FieldValues } from './fields.ts';
export { type Tags, tagsOf } from './tags.ts';
