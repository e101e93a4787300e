import { useEffect, useEffectEvent, useLayoutEffect, useRef, useState } from 'react';
import { flushSync } from 'react-dom';
import { offsetShowing, rowHeight, ScrollScale } from './scroll-scale.ts';
import { clamp } from './selection.ts';

export type Viewport = ReturnType<typeof useViewport>;

/**
 * Which of any number of rows a scrolling element shows. The rows are drawn in a sticky box of its height, shifted up
 * by `shift`. The scrollbar follows `top`, which is exact however far the scrollbar is compressed.
 */
export function useViewport(
  rowCount: number,
  headerHeight: number,
  from: { top?: number; left?: number } = {},
  onReachEnd?: () => void,
) {
  const ref = useRef<HTMLDivElement>(null);
  const [size, setSize] = useState({ width: 0, height: 0 });
  const [wantedTop, setTop] = useState(from.top ?? 0);
  const [left, setLeft] = useState(from.left ?? 0);
  const knownScrollTop = useRef(0);

  const bodyHeight = Math.max(0, size.height - headerHeight);
  const scale = new ScrollScale(rowCount, bodyHeight);
  const top = Math.min(wantedTop, scale.lastTop);
  const scrollTop = scale.scrollTopAt(top);

  useLayoutEffect(() => {
    const element = ref.current;
    if (!element) return undefined;
    const measure = () => {
      const { clientWidth: width, clientHeight: height } = element;
      setSize((old) => (old.width === width && old.height === height ? old : { width, height }));
    };
    measure();
    const observer = new ResizeObserver(measure);
    observer.observe(element);
    return () => observer.disconnect();
  }, []);

  const [firstLeft] = useState(left);
  useLayoutEffect(() => {
    if (firstLeft > 0) ref.current?.scrollTo({ left: firstLeft });
  }, [firstLeft]);

  useLayoutEffect(() => {
    if (!ref.current || Math.abs(knownScrollTop.current - scrollTop) < 1) return;
    ref.current.scrollTop = scrollTop;
    knownScrollTop.current = ref.current.scrollTop;
  }, [scrollTop]);

  // Under a compressed scrollbar the browser's own wheel step would skip rows.
  const onWheel = useEffectEvent((event: WheelEvent) => {
    if (event.ctrlKey || event.shiftKey || Math.abs(event.deltaX) > Math.abs(event.deltaY)) return;
    event.preventDefault();
    const distance = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : rowHeight);
    setTop((old) => clamp(Math.min(old, scale.lastTop) + distance, 0, scale.lastTop));
  });
  useEffect(() => {
    if (!scale.compressed) return undefined;
    const listening = new AbortController();
    ref.current?.addEventListener('wheel', (event) => onWheel(event), { passive: false, signal: listening.signal });
    return () => listening.abort();
  }, [scale.compressed]);

  const start = Math.floor(top / rowHeight);
  const end = Math.min(rowCount, Math.ceil((top + bodyHeight) / rowHeight));
  const atEnd = start > 0 && end === rowCount;
  const reportEnd = useEffectEvent(() => onReachEnd?.());
  useEffect(() => {
    if (atEnd) reportEnd();
  }, [atEnd]);

  return {
    ref,
    ...size,
    top,
    left,
    /** The rows `[start, end)` are in view. */
    start,
    end,
    shift: Math.round(top - start * rowHeight),
    pageRows: Math.max(1, Math.floor(bodyHeight / rowHeight) - 1),
    scrollHeight: headerHeight + scale.height,
    setTop,
    reveal(row: number) {
      setTop(offsetShowing(top, bodyHeight, row * rowHeight, (row + 1) * rowHeight));
    },
    onScroll({ currentTarget: element }: React.UIEvent<HTMLElement>) {
      flushSync(() => {
        setLeft(element.scrollLeft);
        if (element.scrollTop === knownScrollTop.current) return;
        knownScrollTop.current = element.scrollTop;
        setTop(scale.topAt(element.scrollTop));
      });
    },
  };
}
