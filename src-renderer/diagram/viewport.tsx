import { Maximize, Minus, Plus } from 'lucide-react';
import { type ReactNode, useLayoutEffect, useRef, useState } from 'react';
import { flushSync } from 'react-dom';
import { IconButton } from '../ui/index.ts';
import styles from './diagram.module.css';

const ZOOM = { least: 0.05, legible: 0.65, most: 2, step: 1.25 };

function fitting(pane: HTMLElement | null, width: number, height: number): number {
  return pane ? Math.min(1, (pane.offsetWidth - 2) / width, (pane.offsetHeight - 2) / height) : 1;
}

function centre(pane: HTMLElement | null): void {
  pane?.scrollTo((pane.scrollWidth - pane.clientWidth) / 2, (pane.scrollHeight - pane.clientHeight) / 2);
}

/** Starts whole if that is legible. It scrolls, drags, and zooms by button, pinch or Control and the wheel. */
export function Viewport({ width, height, children }: { width: number; height: number; children: ReactNode }) {
  const pane = useRef<HTMLDivElement>(null);
  const [zoom, setZoom] = useState(1);

  useLayoutEffect(() => {
    setZoom(Math.max(ZOOM.legible, fitting(pane.current, width, height)));
    const frame = requestAnimationFrame(() => centre(pane.current));
    return () => cancelAnimationFrame(frame);
  }, [width, height]);

  /** Keeps the point under the pointer, or else the middle, where it is. */
  function zoomBy(factor: number, pointer?: { clientX: number; clientY: number }) {
    const sheet = pane.current?.firstElementChild;
    if (!pane.current || !sheet) return;
    const frame = pane.current.getBoundingClientRect();
    const { clientX = frame.x + frame.width / 2, clientY = frame.y + frame.height / 2 } = pointer ?? {};
    const before = sheet.getBoundingClientRect();
    flushSync(() => setZoom((now) => Math.min(ZOOM.most, Math.max(ZOOM.least, now * factor))));
    const after = sheet.getBoundingClientRect();
    const grown = after.width / before.width;
    pane.current.scrollBy(
      after.x + (clientX - before.x) * grown - clientX,
      after.y + (clientY - before.y) * grown - clientY,
    );
  }

  // React's own wheel listener is passive, and could not keep the whole page from zooming.
  useLayoutEffect(() => {
    const listening = new AbortController();
    const onWheel = (event: WheelEvent) => {
      if (!event.ctrlKey && !event.metaKey) return;
      event.preventDefault();
      zoomBy(Math.exp(-Math.max(-30, Math.min(30, event.deltaY)) / 150), event);
    };
    pane.current?.addEventListener('wheel', onWheel, { passive: false, signal: listening.signal });
    return () => listening.abort();
  }, []);

  return (
    <div className={styles.viewport}>
      <div
        ref={pane}
        className={styles.pane}
        onPointerMove={({ buttons, movementX, movementY }) =>
          buttons === 1 && pane.current?.scrollBy(-movementX, -movementY)
        }
      >
        <div style={{ width: width * zoom, height: height * zoom }}>{children}</div>
      </div>
      <div className={styles.zoom}>
        <IconButton icon={Minus} label="Zoom out" onPress={() => zoomBy(1 / ZOOM.step)} />
        <output>{Math.round(zoom * 100)}%</output>
        <IconButton icon={Plus} label="Zoom in" onPress={() => zoomBy(ZOOM.step)} />
        <IconButton icon={Maximize} label="Fit" onPress={() => setZoom(fitting(pane.current, width, height))} />
      </div>
    </div>
  );
}
