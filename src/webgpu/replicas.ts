interface Original {
  onDispose(listener: () => void): () => void;
}

/** The GPU's copies of scenes or of views. Each is made on first use and goes when its original is disposed of. */
export class Replicas<Key extends Original, Replica extends { dispose(): void }> {
  private readonly create: (original: Key) => Replica;
  private readonly entries = new Map<Key, { replica: Replica; stopListening: () => void }>();

  constructor(create: (original: Key) => Replica) {
    this.create = create;
  }

  of(original: Key): Replica {
    return this.entries.get(original)?.replica ?? this.add(original);
  }

  find(original: Key): Replica | null {
    return this.entries.get(original)?.replica ?? null;
  }

  dispose(): void {
    for (const original of this.entries.keys()) this.remove(original);
  }

  private add(original: Key): Replica {
    const replica = this.create(original);
    this.entries.set(original, { replica, stopListening: original.onDispose(() => this.remove(original)) });
    return replica;
  }

  private remove(original: Key): void {
    const entry = this.entries.get(original);
    entry?.stopListening();
    entry?.replica.dispose();
    this.entries.delete(original);
  }
}
