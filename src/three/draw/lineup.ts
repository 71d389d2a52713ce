import type { Object3D } from 'three';

/** Refills a list of children, keeping its room. */
export class Lineup {
  readonly objects: Object3D[] = [];
  private count = 0;

  add(object: Object3D): void {
    this.objects[this.count++] = object;
  }

  addAll(objects: readonly Object3D[]): void {
    for (let i = 0; i < objects.length; i++) this.add(objects[i]);
  }

  close(): Object3D[] {
    if (this.objects.length !== this.count) this.objects.length = this.count;
    this.count = 0;
    return this.objects;
  }
}
