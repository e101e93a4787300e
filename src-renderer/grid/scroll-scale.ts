import { clamp } from './selection.ts';

export const rowHeight = 24;

/** Browsers cap an element's height, and place it inexactly well before that. */
const tallestElement = 4_000_000;

/** Relates the scrollbar to `top`, the distance into the rows, which may be taller than any element. */
export class ScrollScale {
  /** The height of the element that gives the scrollbar its range. */
  readonly height: number;
  readonly lastTop: number;
  readonly #lastScrollTop: number;

  constructor(rowCount: number, bodyHeight: number) {
    this.height = Math.min(rowCount * rowHeight, tallestElement);
    this.lastTop = Math.max(0, rowCount * rowHeight - bodyHeight);
    this.#lastScrollTop = Math.max(0, this.height - bodyHeight);
  }

  get compressed(): boolean {
    return this.lastTop > this.#lastScrollTop;
  }

  topAt(scrollTop: number): number {
    if (!this.compressed) return clamp(scrollTop, 0, this.lastTop);
    if (scrollTop >= this.#lastScrollTop - 1) return this.lastTop;
    return Math.round((Math.max(scrollTop, 0) / this.#lastScrollTop) * this.lastTop);
  }

  scrollTopAt(top: number): number {
    return this.compressed ? (top / this.lastTop) * this.#lastScrollTop : top;
  }
}

/** The scroll offset nearest to `offset` that shows `[start, end)`, or at least its start. */
export function offsetShowing(offset: number, size: number, start: number, end: number): number {
  return Math.min(start, Math.max(offset, end - size));
}
