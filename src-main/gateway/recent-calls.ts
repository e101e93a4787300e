/** Counts each identity's calls in a window of one second, which opens with the first call after the last one closed. */
export class RecentCalls {
  readonly #counts = new Map<string, number>();
  #closesAt = 0;

  of(subject: string): number {
    if (performance.now() >= this.#closesAt) this.#counts.clear();
    return this.#counts.get(subject) ?? 0;
  }

  add(subject: string): void {
    const count = this.of(subject);
    if (this.#counts.size === 0) this.#closesAt = performance.now() + 1000;
    this.#counts.set(subject, count + 1);
  }
}
