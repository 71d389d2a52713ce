/** `[make(0), …, make(count - 1)]`. */
export const times = (count, make) => Array.from({ length: count }, (_, i) => make(i));
