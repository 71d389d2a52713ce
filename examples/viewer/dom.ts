// Names and properties come from files, so they only ever become text nodes.

export const byId = <T extends Element = HTMLInputElement>(id: string): T => document.querySelector(`#${id}`) as T;

export function make<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]> = {},
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/** Replaces the children, and keeps the focus on the control that takes the place of the one that had it. */
export function refill(list: Element, children: Node[]): void {
  const controls = () => [...list.querySelectorAll<HTMLElement>('button, input')];
  const focused = controls().indexOf(document.activeElement as HTMLElement);
  list.replaceChildren(...children);
  controls()[focused]?.focus({ preventScroll: true });
}

export function say(message: string): void {
  byId('status').textContent = message;
}
