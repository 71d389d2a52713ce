import { pickAt, pickWithin } from './picking.ts';
import type { Session } from './session.ts';
import type { Vec2 } from './space.ts';

/** A press that strays no further than this, in pixels, is a click. */
const CLICK_PIXELS = { mouse: 4, touch: 10 };

interface Press {
  readonly id: number;
  readonly from: Vec2;
  /** What a drag does. The camera's is left to the controls, or to the application. */
  readonly use: 'gizmo' | 'marquee' | 'camera';
  moved: boolean;
}

/**
 * Gives the pointer and the keys to the gizmo, the marquee or the tool in hand. It listens at the window, ahead of the
 * controls and of an application's own listeners, and stops only the events that it uses. Returns what ends it.
 */
export function listenForInput(session: Session): () => void {
  const { state, settings, cameras, manipulator, measuring, surface } = session;
  const listening = new AbortController();
  const on = <Type extends keyof WindowEventMap>(type: Type, listener: (event: WindowEventMap[Type]) => void) => {
    const heard = (event: WindowEventMap[Type]) => {
      try {
        if (session.lens) listener(event);
      } catch (error) {
        state.notices.error(error);
      }
    };
    window.addEventListener(type, heard, { capture: true, signal: listening.signal });
  };
  const isOnPicture = (event: Event) => [surface, state.canvas].includes(event.composedPath()[0] as HTMLElement);
  const take = (event: Event) => {
    event.preventDefault();
    event.stopImmediatePropagation();
    session.redraw();
  };
  const focus = () => surface.focus({ preventScroll: true });
  const lens = () => session.lens as NonNullable<Session['lens']>;
  let press: Press | null = null;

  const click = (pixel: Vec2, toggles: boolean) => {
    if (settings.tool.value === 'measure') measuring.click(cameras.shown, lens(), pixel);
    else pickAt(state, cameras.shown, lens(), pixel, toggles);
  };
  const abandon = () => {
    manipulator.cancel();
    // The rest of a drag that was given up must not reach the camera, or count as a click.
    if (press) press.moved = true;
    session.marquee = null;
    session.redraw();
  };

  on('pointerdown', (event) => {
    if (!event.isPrimary) return abandon();
    manipulator.commit();
    const isOurs = settings.tool.value !== 'none' && !document.pointerLockElement;
    if (event.button !== 0 || !isOurs || !isOnPicture(event)) return;
    const from = session.pixelOf(event);
    const frames = event.shiftKey || settings.tool.value === 'marquee';
    const use = session.currentGizmo().press(from, lens()) ? 'gizmo' : frames ? 'marquee' : 'camera';
    press = { id: event.pointerId, from, use, moved: false };
    session.aimsByKeys = false;
    if (use === 'camera') return;
    if (use === 'marquee') session.marquee = { from, to: from };
    take(event);
    focus();
    if (event.isTrusted) (event.composedPath()[0] as Element).setPointerCapture(event.pointerId);
  });

  on('pointermove', (event) => {
    const to = session.pixelOf(event);
    if (press?.id !== event.pointerId) return session.hover(isOnPicture(event) && event.buttons === 0 ? to : null);
    const strayed = Math.hypot(to[0] - press.from[0], to[1] - press.from[1]);
    press.moved ||= strayed > CLICK_PIXELS[event.pointerType === 'touch' ? 'touch' : 'mouse'];
    if (press.use === 'camera') {
      // The tremor of a click must not take the picture away from a camera node.
      if (press.moved) session.hover(null);
      else if (cameras.isSteered) event.stopImmediatePropagation();
      return;
    }
    take(event);
    if (session.marquee) session.marquee = { from: press.from, to };
    else if (press.moved) manipulator.dragTo(to, lens(), event.ctrlKey || event.metaKey);
  });

  on('pointerup', (event) => {
    if (press?.id !== event.pointerId) return;
    const { from, use, moved } = press;
    const { marquee } = session;
    press = session.marquee = null;
    manipulator.commit();
    if (use !== 'camera') take(event);
    const adds = event.shiftKey || event.ctrlKey || event.metaKey;
    if (moved && marquee) pickWithin(state, cameras.shown, lens(), marquee, adds);
    if (moved) return;
    click(from, adds);
    // An application keeps the keys until there is something for them to do here.
    if (state.selection.size > 0 || settings.tool.value === 'measure') focus();
  });

  on('pointercancel', () => {
    abandon();
    press = null;
  });
  on('blur', (event) => event.target === window && abandon());
  on('dblclick', (event) => {
    const frames = isOnPicture(event) && cameras.isSteered && settings.tool.value !== 'measure';
    if (frames && state.selection.size > 0) state.commands.run('view.frame');
  });

  on('keydown', (event) => {
    if (manipulator.isEditing) manipulator.key(event);
    else if (session.marquee && event.key === 'Escape') abandon();
    else if (event.key === 'Enter' && event.composedPath()[0] === surface) {
      session.aimsByKeys = true;
      click([lens().width / 2, lens().height / 2], event.shiftKey);
    } else {
      if (/^(Arrow|Page|Tab)/.test(event.key)) session.aimsByKeys = true;
      return;
    }
    if (press) press.moved = true;
    take(event);
  });

  return () => listening.abort();
}
