/** What the hands did, in heights of the element: x to the right, y down. */
export interface Motion {
  /** One finger, or the main button. */
  turnX: number;
  turnY: number;
  /** Two fingers, another button, or the main one with a modifier key. */
  slideX: number;
  slideY: number;
  /** The wheel or a pinch: the logarithm of how much larger things should look. */
  zoom: number;
}

export const CHANNELS = ['turnX', 'turnY', 'slideX', 'slideY', 'zoom'] as const;

export const noMotion = (): Motion => ({ turnX: 0, turnY: 0, slideX: 0, slideY: 0, zoom: 0 });

/** By `deltaMode`: a notch is about 100 pixels, 3 lines or one page. */
const NOTCHES = [1 / 100, 1 / 3, 1];
const ZOOM_PER_NOTCH = 0.15;
/** A trackpad's pinch arrives as a wheel with Ctrl, in pixels of about 1% each. A mouse's notch with Ctrl is capped. */
const ZOOM_PER_PINCH_PIXEL = 0.01;
const MOST_PINCH_PIXELS = 25;
/** A hand that means to click strays no further than this, in CSS pixels. */
const CLICK_SLOP = 4;

interface Point {
  x: number;
  y: number;
}

/** Turns an element's pointer, wheel and key events into motion. */
export class Gestures {
  enabled = true;
  /** Gathers until someone takes from it. */
  readonly pending = noMotion();
  /** Where the last zoom was aimed, from (0, 0) at the element's top left to (1, 1). */
  readonly aim: Point = { x: 0.5, y: 0.5 };
  shift = false;
  readonly element: HTMLElement;
  private readonly keys: ReadonlySet<string>;
  private readonly held = new Set<string>();
  private readonly pointers = new Map<number, Point>();
  private readonly pressedAt: Point = { x: 0, y: 0 };
  private dragged = false;
  private readonly listening = new AbortController();
  private readonly touchAction: string;
  private readonly madeFocusable: boolean;

  /** `keys` are the `code`s to take. The page keeps all others. */
  constructor(element: HTMLElement, keys: readonly string[]) {
    this.element = element;
    this.keys = new Set(keys);
    this.touchAction = element.style.touchAction;
    this.madeFocusable = !element.hasAttribute('tabindex');
    // Or the browser would scroll with a finger, and send no key.
    element.style.touchAction = 'none';
    if (this.madeFocusable) element.tabIndex = 0;

    const options = { signal: this.listening.signal, passive: false };
    const lift = (event: PointerEvent) => this.pointers.delete(event.pointerId);
    element.addEventListener('pointerdown', (event) => this.press(event), options);
    element.addEventListener('pointermove', (event) => this.drag(event), options);
    element.addEventListener('pointerup', lift, options);
    element.addEventListener('pointercancel', lift, options);
    element.addEventListener('lostpointercapture', lift, options);
    element.addEventListener('click', (event) => this.click(event), { ...options, capture: true });
    element.addEventListener('wheel', (event) => this.roll(event), options);
    element.addEventListener('contextmenu', (event) => this.enabled && event.preventDefault(), options);
    element.addEventListener('keydown', (event) => this.key(event), options);
    element.addEventListener('keyup', (event) => this.key(event), options);
    element.addEventListener('blur', () => this.held.clear(), options);
  }

  /** 1 while a key of `positive` is held, −1 for one of `negative`, 0 for both or none. */
  axis(positive: readonly string[], negative: readonly string[]): number {
    const holds = (keys: readonly string[]) => +keys.some((key) => this.held.has(key));
    return holds(positive) - holds(negative);
  }

  /** Forgets the drag, the keys and the motion that are under way. */
  stop(): void {
    this.pointers.clear();
    this.held.clear();
    Object.assign(this.pending, noMotion());
  }

  dispose(): void {
    if (this.listening.signal.aborted) return;
    this.listening.abort();
    this.stop();
    this.element.style.touchAction = this.touchAction;
    if (this.madeFocusable) this.element.removeAttribute('tabindex');
  }

  private press(event: PointerEvent): void {
    if (this.pointers.size === 0) this.dragged = false;
    if (!this.enabled) return;
    this.pressedAt.x = event.clientX;
    this.pressedAt.y = event.clientY;
    this.pointers.set(event.pointerId, { x: event.clientX, y: event.clientY });
    // A made-up event has no pointer to capture. A control inside the element must still get its click, and its focus.
    if (event.target !== this.element) return;
    if (event.isTrusted) this.element.setPointerCapture(event.pointerId);
    // A focus from a script is otherwise shown as a key's is, with a ring around the picture.
    this.element.focus({ preventScroll: true, focusVisible: false });
  }

  private drag(event: PointerEvent): void {
    const { pointers, pending } = this;
    const last = pointers.get(event.pointerId);
    if (!last) return;
    if (event.buttons === 0) {
      // It was let go of outside the element, with no capture.
      pointers.delete(event.pointerId);
      return;
    }
    const now = { x: event.clientX, y: event.clientY };
    const height = this.element.getBoundingClientRect().height || 1;
    const x = (now.x - last.x) / height;
    const y = (now.y - last.y) / height;
    pointers.set(event.pointerId, now);
    this.dragged ||= Math.hypot(now.x - this.pressedAt.x, now.y - this.pressedAt.y) > CLICK_SLOP;
    if (pointers.size > 1 || event.buttons !== 1 || event.shiftKey || event.ctrlKey || event.metaKey) {
      pending.slideX += x / pointers.size;
      pending.slideY += y / pointers.size;
    } else {
      pending.turnX += x;
      pending.turnY += y;
    }
    if (pointers.size !== 2) return;
    const other = [...pointers.values()].find((point) => point !== now) as Point;
    const apart = (point: Point) => Math.max(Math.hypot(point.x - other.x, point.y - other.y), 1);
    this.zoom(Math.log(apart(now) / apart(last)), (now.x + other.x) / 2, (now.y + other.y) / 2);
  }

  /** A browser ends a drag with a click, which the page would take for a pick. One from a key has no `detail`. */
  private click(event: MouseEvent): void {
    if (this.dragged && event.detail > 0) event.stopImmediatePropagation();
    this.dragged = false;
  }

  private roll(event: WheelEvent): void {
    if (!this.enabled) return;
    event.preventDefault();
    const { deltaMode, deltaY, ctrlKey } = event;
    const amount =
      ctrlKey && deltaMode === 0
        ? Math.sign(deltaY) * Math.min(Math.abs(deltaY), MOST_PINCH_PIXELS) * ZOOM_PER_PINCH_PIXEL
        : deltaY * NOTCHES[deltaMode] * ZOOM_PER_NOTCH;
    this.zoom(-amount, event.clientX, event.clientY);
  }

  private zoom(amount: number, clientX: number, clientY: number): void {
    const { left, top, width, height } = this.element.getBoundingClientRect();
    this.pending.zoom += amount;
    this.aim.x = width > 0 ? (clientX - left) / width : 0.5;
    this.aim.y = height > 0 ? (clientY - top) / height : 0.5;
  }

  private key(event: KeyboardEvent): void {
    this.shift = event.shiftKey;
    // macOS sends no `keyup` for a key that is let go of while Meta is down.
    if (event.metaKey) this.held.clear();
    if (event.type === 'keyup') {
      this.held.delete(event.code);
      return;
    }
    const isShortcut = event.ctrlKey || event.metaKey || event.altKey;
    if (!this.enabled || isShortcut || event.target !== this.element || !this.keys.has(event.code)) return;
    event.preventDefault();
    this.held.add(event.code);
  }
}
