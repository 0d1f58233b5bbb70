/** The same choices for the same seed (mulberry32). */
export class Random {
  constructor(private state: number) {}

  /** From 0 up to, but never, 1. */
  next(): number {
    this.state = (this.state + 0x6d2b79f5) | 0;
    let mixed = Math.imul(this.state ^ (this.state >>> 15), this.state | 1);
    mixed ^= mixed + Math.imul(mixed ^ (mixed >>> 7), mixed | 61);
    return ((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32;
  }

  pick<T>(items: T[]): T | undefined {
    return items[Math.floor(this.next() * items.length)];
  }

  sample<T>(items: T[], count: number): T[] {
    const rest = [...items];
    return items.slice(0, count).flatMap(() => rest.splice(Math.floor(this.next() * rest.length), 1));
  }
}
