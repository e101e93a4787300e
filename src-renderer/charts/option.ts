import type { EChartsCoreOption } from 'echarts/core';
import { formatCompact, readToken } from '../ui/index.ts';
import styles from './chart.module.css';
import { type ChartKind, MOST_SERIES, type Plot } from './plot.ts';

const CHARACTER_PX = 6.5;
const BAR_ROW_PX = 15;

interface Hovered {
  seriesIndex: number;
  dataIndex: number;
  color: string;
}

function element(tag: string, ...children: (Node | string)[]): HTMLElement {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

/** Built as nodes, since ECharts reads a string as HTML. It shows the cells' own text. */
function tooltipOf({ series }: Plot, hovered: Hovered[]): HTMLElement {
  const pointOf = ({ seriesIndex, dataIndex }: Hovered) => series[seriesIndex]?.points[dataIndex];
  const lines = hovered.slice(0, MOST_SERIES).map((mark) => {
    const swatch = element('i');
    swatch.style.background = mark.color;
    return element('p', swatch, series[mark.seriesIndex]?.name ?? '', element('code', pointOf(mark)?.yText ?? ''));
  });
  return element('div', element('strong', (hovered[0] && pointOf(hovered[0])?.xText) ?? ''), ...lines);
}

/** `1.2M` where that is the tick's exact value, and all of its digits where not. */
function tick(value: number): string {
  const isRound = Math.abs(value) >= 10_000 && Number(value.toPrecision(2)) === value;
  return isRound ? formatCompact(value) : value.toLocaleString('en-US', { maximumSignificantDigits: 15 });
}

export function chartOption(plot: Plot, kind: ChartKind, size: { width: number; height: number }): EChartsCoreOption {
  const { axis, categories, series } = plot;
  const text = { color: readToken('--text-muted'), fontFamily: readToken('--font-ui'), fontSize: 11 };
  const line = { lineStyle: { color: readToken('--border-strong') } };
  const gridLine = { lineStyle: { color: readToken('--border') } };
  const hasLegend = series.length > 1;

  // Bars lie down when their labels would not fit side by side, but do fit one under another.
  const longest = categories.reduce((most, label) => Math.max(most, label.length), 0);
  const isCrowded = longest * CHARACTER_PX * categories.length > size.width - 60;
  const isSideways =
    kind === 'bar' && isCrowded && categories.length * BAR_ROW_PX < size.height - (hasLegend ? 60 : 36);

  const labels = { ...text, hideOverlap: true };
  const base = {
    type: axis,
    scale: true,
    inverse: isSideways,
    axisLine: { ...line, onZero: false },
    axisTick: { show: false },
    splitLine: { ...gridLine, show: kind === 'scatter' },
    splitNumber: Math.ceil(size.width / 130),
    axisLabel: { ...labels, ...(axis === 'value' && { formatter: tick }) },
    ...(axis === 'category' && {
      data: categories,
      axisLabel: {
        ...labels,
        overflow: 'truncate',
        width: Math.min(180, size.width * 0.36),
        interval: isSideways ? 0 : 'auto',
      },
    }),
  };
  // A bar's length is its value, so only bars are sure to start at zero.
  const measure = {
    type: 'value',
    scale: kind === 'scatter',
    splitNumber: 4,
    splitLine: gridLine,
    axisLine: { show: false },
    axisTick: { show: false },
    axisLabel: { ...labels, formatter: tick },
  };

  return {
    animation: false,
    useUTC: true,
    color: Array.from({ length: MOST_SERIES }, (_, index) => readToken(`--chart-${index + 1}`)),
    grid: { left: 12, right: 18, top: hasLegend ? 36 : 12, bottom: 10, outerBoundsMode: 'same' },
    legend: {
      show: hasLegend,
      type: 'scroll',
      top: 4,
      left: 8,
      icon: 'circle',
      itemWidth: 8,
      itemHeight: 8,
      textStyle: text,
      pageTextStyle: text,
      pageIconSize: 9,
      pageIconColor: text.color,
    },
    tooltip: {
      trigger: kind === 'scatter' ? 'item' : 'axis',
      confine: true,
      transitionDuration: 0,
      className: styles.tooltip,
      backgroundColor: readToken('--bg-raised'),
      borderWidth: 0,
      extraCssText: 'box-shadow: var(--shadow-popover)',
      padding: [6, 9],
      textStyle: { ...text, fontSize: 12, color: readToken('--text') },
      axisPointer: {
        type: kind === 'bar' ? 'shadow' : 'line',
        ...line,
        shadowStyle: { color: readToken('--bg-hover') },
      },
      formatter: (hovered: Hovered | Hovered[]) => tooltipOf(plot, [hovered].flat()),
    },
    xAxis: isSideways ? measure : base,
    yAxis: isSideways ? base : measure,
    series: series.map(({ name, points }) => ({
      name,
      type: kind,
      data: points.map(({ x, y }) => (isSideways ? [y, x] : [x, y])),
      barMaxWidth: 44,
      barGap: '12%',
      symbol: 'circle',
      symbolSize: kind === 'scatter' && points.length < 500 ? 7 : 4,
      // A value between two gaps has no line, so only its symbol shows it.
      showSymbol: points.length <= 60 || points.some(({ y }) => y === null),
      showAllSymbol: true,
      progressive: 0,
      lineStyle: { width: points.length > 500 ? 1 : 2 },
      itemStyle: { opacity: kind === 'scatter' ? 0.65 : 1, borderRadius: 2 },
    })),
  };
}
