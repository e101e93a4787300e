import {
  type KeyboardEvent,
  type MouseEvent,
  type PointerEvent,
  useEffect,
  useEffectEvent,
  useLayoutEffect,
  useRef,
  useState,
} from 'react';
import { type ColumnLayout, headerHeight } from './column-layout.ts';
import { offsetShowing, rowHeight } from './scroll-scale.ts';
import { type CellPosition, destination, type Extent, rangeOf, type Selection, within } from './selection.ts';
import type { Viewport } from './use-viewport.ts';

const origin = { row: 0, column: 0 };
const autoScrollMs = 40;

interface Drag {
  clientX: number;
  clientY: number;
  wholeRows: boolean;
}

/** A grid's selection, and how keys and the pointer move it. */
export function useCursor(extent: Extent, view: Viewport, layout: ColumnLayout, gutter: number, from?: Selection) {
  const [chosen, select] = useState(from);
  const [drag, setDrag] = useState<Drag>();
  const revealed = useRef<{ column: number; left: number }>(undefined);
  const anchor = within(extent, chosen?.anchor ?? origin);
  const focus = within(extent, chosen?.focus ?? origin);
  const lastColumn = extent.columns - 1;

  function revealColumn(column: number) {
    const element = view.ref.current;
    if (!element) return;
    const room = view.width - gutter;
    element.scrollTo({ left: offsetShowing(element.scrollLeft, room, layout.start(column), layout.start(column + 1)) });
    revealed.current = { column, left: element.scrollLeft };
  }

  function reveal({ row, column }: CellPosition) {
    view.reveal(row);
    revealColumn(column);
  }

  // Columns widen as they come into view. The one last revealed stays in view until the person scrolls away.
  const follow = useEffectEvent(() => {
    const last = revealed.current;
    if (last && last.left === view.ref.current?.scrollLeft) revealColumn(last.column);
  });
  useLayoutEffect(() => follow(), [layout.offsets, view.width, gutter]);

  function moveTo(position: CellPosition, extend = false) {
    const target = within(extent, position);
    select({ anchor: extend ? anchor : target, focus: target });
    reveal(target);
  }

  /** Where a point falls, which may be outside the cells. */
  function locate({ clientX, clientY }: { clientX: number; clientY: number }) {
    const box = view.ref.current?.getBoundingClientRect() ?? { left: 0, top: 0 };
    const x = clientX - box.left - gutter;
    const row = Math.floor((clientY - box.top - headerHeight + view.top) / rowHeight);
    return { row, column: layout.at(x + view.left), inGutter: x < 0 };
  }

  function selectRows(from: number, to: number) {
    select({ anchor: { row: from, column: 0 }, focus: { row: to, column: lastColumn } });
  }

  function dragTo(point: Drag) {
    const position = within(extent, locate(point));
    if (!point.wholeRows) return moveTo(position, true);
    selectRows(anchor.row, position.row);
    view.reveal(position.row);
  }

  // A pointer held still beyond an edge keeps scrolling.
  const keepDragging = useEffectEvent(() => drag && dragTo(drag));
  const dragging = drag !== undefined;
  useEffect(() => {
    const timer = dragging ? setInterval(() => keepDragging(), autoScrollMs) : undefined;
    return () => clearInterval(timer);
  }, [dragging]);

  return {
    /** Absent until the person has chosen a cell. */
    chosen,
    active: anchor,
    range: rangeOf({ anchor, focus }),
    moveTo,
    reveal,
    stopFollowing: () => void (revealed.current = undefined),
    positionOf: (event: MouseEvent) => within(extent, locate(event)),
    selectAll: () => selectRows(0, extent.rows - 1),
    selectRows: () => selectRows(anchor.row, focus.row),
    selectColumn: (column: number) => select({ anchor: { row: 0, column }, focus: { row: extent.rows - 1, column } }),
    /** False if the key is not one that moves. */
    navigate({ key, ctrlKey, metaKey, shiftKey, altKey }: KeyboardEvent): boolean {
      const far = ctrlKey || metaKey;
      if (altKey || (far && key.startsWith('Page'))) return false;
      const target = destination(key, far, shiftKey ? focus : anchor, view.pageRows);
      if (target) moveTo(target, shiftKey);
      return target !== undefined;
    },
    pointer: {
      onPointerDown(event: PointerEvent<HTMLElement>) {
        if (event.button !== 0 || (event.target as Element).closest('button')) return;
        const { inGutter, ...position } = locate(event);
        if (inGutter) selectRows(event.shiftKey ? anchor.row : position.row, position.row);
        else moveTo(position, event.shiftKey);
        if (event.pointerType === 'mouse') event.currentTarget.setPointerCapture(event.pointerId);
      },
      onPointerMove(event: PointerEvent<HTMLElement>) {
        if (!event.currentTarget.hasPointerCapture(event.pointerId)) return;
        const { clientX, clientY } = event;
        const point = { clientX, clientY, wholeRows: drag?.wholeRows ?? locate(event).inGutter };
        setDrag(point);
        dragTo(point);
      },
      onLostPointerCapture: () => setDrag(undefined),
    },
  };
}
