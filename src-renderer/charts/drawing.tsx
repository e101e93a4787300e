import { BarChart, LineChart, ScatterChart } from 'echarts/charts';
import { GridComponent, LegendScrollComponent, TooltipComponent } from 'echarts/components';
import { init, use as register } from 'echarts/core';
import { CanvasRenderer, SVGRenderer } from 'echarts/renderers';
import { useEffect, useRef } from 'react';
import { useTheme } from '../ui/index.ts';
import styles from './chart.module.css';
import { chartOption } from './option.ts';
import type { ChartKind, Plot } from './plot.ts';

register([
  BarChart,
  LineChart,
  ScatterChart,
  GridComponent,
  LegendScrollComponent,
  TooltipComponent,
  CanvasRenderer,
  SVGRenderer,
]);

/** SVG is sharper and its labels are text, but it slows down with an element for each of many marks. */
const MOST_SVG_MARKS = 1000;

export function Drawing({ plot, kind, label }: { plot: Plot; kind: ChartKind; label: string }) {
  const element = useRef<HTMLDivElement>(null);
  const theme = useTheme();
  useEffect(() => {
    const host = element.current;
    if (!host) return undefined;
    const marks = plot.series.reduce((sum, { points }) => sum + points.length, 0);
    const chart = init(host, undefined, { renderer: marks > MOST_SVG_MARKS ? 'canvas' : 'svg' });
    const observer = new ResizeObserver(() => {
      chart.resize();
      chart.setOption(chartOption(plot, kind, { width: host.clientWidth, height: host.clientHeight }), true);
    });
    observer.observe(host);
    return () => {
      observer.disconnect();
      chart.dispose();
    };
  }, [plot, kind, theme]);
  return (
    <div className={styles.frame} role="img" aria-label={label}>
      <div ref={element} />
    </div>
  );
}
