import { Scene, type View } from 'helio-scene';
import { createFlyControls, createOrbitControls, type FlyControls, type OrbitControls } from 'helio-scene/controls';
import { type CameraState, getCamera } from 'helio-scene/debug';
import { length, subtract } from '../space.ts';
import { areAlike, between, type Shot, targetOf, withDepthRange } from './shot.ts';

const GLIDE_SECONDS = 0.25;
/** Flying covers the distance to the last target in this many seconds. */
const FLIGHT_SECONDS = 2.5;

/**
 * Steers a view's camera by the user's hand, and glides it to a shot. The controls move a camera of their own, which
 * is copied over: given the view, they would move its camera node, and so edit the scene.
 */
export class Pilot {
  private readonly stage = new Scene({ kernels: 'twin' });
  private readonly rig = this.stage.createView();
  private readonly orbit: OrbitControls;
  private readonly fly: FlyControls;
  private readonly listening = new AbortController();
  private view: View;
  private distance = 1;
  /** The camera that `distance` is right for. Another has been set from outside. */
  private known: CameraState | null = null;
  private glide: { from: Shot; to: Shot; seconds: number } | null = null;

  constructor(view: View, surface: HTMLElement) {
    this.view = view;
    for (const type of ['pointerdown', 'wheel', 'keydown']) {
      surface.addEventListener(type, () => this.aim(), { signal: this.listening.signal, passive: true });
    }
    this.orbit = createOrbitControls(this.rig, surface, { minDistance: 1e-6 });
    this.fly = createFlyControls(this.rig, surface);
  }

  /** Where the camera is. After another hand has moved it, the target is what the middle of the picture shows. */
  get shot(): Shot {
    const camera = getCamera(this.view);
    const moved = (known: CameraState) =>
      !areAlike(known, { ...known, position: camera.position, quaternion: camera.quaternion });
    if (!this.known || moved(this.known)) {
      const [width, height] = camera.viewport;
      const ahead = (this.view.pick(width / 2, height / 2) ?? this.view.pick(width / 2, height * 0.75))?.point;
      const guess = this.known ? this.distance : length(camera.position);
      this.distance = (ahead ? length(subtract(ahead, camera.position)) : guess) || 1;
      this.known = camera;
    }
    return { camera, distance: this.distance };
  }

  /** Goes on with another view, from wherever its camera is. */
  setView(view: View): void {
    this.view = view;
    this.glide = null;
  }

  /** Null leaves the input to the page. */
  setMode(mode: 'orbit' | 'fly' | null): void {
    if (this.orbit.enabled !== (mode === 'orbit')) this.orbit.enabled = mode === 'orbit';
    if (this.fly.enabled !== (mode === 'fly')) this.fly.enabled = mode === 'fly';
  }

  jumpTo(shot: Shot): void {
    this.glide = null;
    this.place(shot);
  }

  glideTo(to: Shot): void {
    if (matchMedia('(prefers-reduced-motion: reduce)').matches) this.jumpTo(to);
    else this.glide = { from: this.shot, to, seconds: 0 };
  }

  /** Returns whether the user moved the camera. */
  step(seconds: number): boolean {
    const { rig, orbit, fly, glide } = this;
    rig.setCamera(getCamera(this.view));
    if ((orbit.enabled && orbit.update(seconds)) || (fly.enabled && fly.update(seconds))) {
      const camera = getCamera(rig);
      const distance = orbit.enabled ? length(subtract(camera.position, orbit.getTarget())) : this.distance;
      this.jumpTo(withDepthRange({ camera, distance }));
      return true;
    }
    if (glide) {
      glide.seconds += seconds;
      const share = glide.seconds / GLIDE_SECONDS;
      if (share < 1) this.place(between(glide.from, glide.to, share * share * (3 - 2 * share)));
      else this.jumpTo(glide.to);
    }
    return false;
  }

  dispose(): void {
    this.listening.abort();
    for (const part of [this.fly, this.orbit, this.stage]) part.dispose();
  }

  private place({ camera, distance }: Shot): void {
    this.view.setCamera({ ...camera, aspect: null });
    this.distance = distance;
    this.known = getCamera(this.view);
    this.aim();
  }

  /** Brings the controls in line with the camera, and uses up the turn to the target that they would make. */
  private aim(): void {
    const { shot, orbit } = this;
    this.fly.speed = shot.distance / FLIGHT_SECONDS;
    this.rig.setCamera(shot.camera);
    orbit.setTarget(targetOf(shot));
    orbit.update(0);
  }
}
