import { memo, type Ref, useState } from 'react';
import type { TableInfo } from '#shared/inventory.ts';
import { plural, readToken } from '../ui/index.ts';
import { keyOf, type Link } from './graph.ts';
import { type Box, type Layout, metrics } from './layout.ts';

const tokens = [
  'bg',
  'bg-raised',
  'bg-inset',
  'border-strong',
  'text',
  'text-faint',
  'accent-text',
  'accent-soft',
  'warning',
  'font-mono',
] as const;
type Paint = Record<(typeof tokens)[number], string>;

const readPaint = () => Object.fromEntries(tokens.map((name) => [name, readToken(`--${name}`)])) as Paint;

interface TableProps {
  box: Box;
  paint: Paint;
  isCentre: boolean;
  onPoint: (table?: TableInfo) => void;
  onOpen: (table: TableInfo) => void;
}

const TableBox = memo(function TableBox({ box, paint, isCentre, onPoint, onOpen }: TableProps) {
  const { table, title, rows, more, x, y, width, height } = box;
  const { header, row, padding, keyMark } = metrics;
  const baseline = (index: number) => header + 4 + index * row + 14;
  return (
    <g
      transform={`translate(${x} ${y})`}
      role="button"
      aria-description="Enter shows its neighbours"
      tabIndex={0}
      onPointerEnter={() => onPoint(table)}
      onPointerLeave={() => onPoint()}
      onFocus={() => onPoint(table)}
      onBlur={() => onPoint()}
      onDoubleClick={() => onOpen(table)}
      onKeyDown={({ key }) => key === 'Enter' && onOpen(table)}
    >
      <rect width={width} height={height} rx={7} fill={paint['bg-raised']} />
      <path
        d={`M0 ${header}V7a7 7 0 0 1 7-7H${width - 7}a7 7 0 0 1 7 7V${header}z`}
        fill={paint[isCentre ? 'accent-soft' : 'bg-inset']}
      />
      <rect
        width={width}
        height={height}
        rx={7}
        fill="none"
        stroke={paint[isCentre ? 'accent-text' : 'border-strong']}
      />
      <text x={padding} y={19.5} fontWeight={650} fill={paint.text}>
        {title}
      </text>
      {rows.map(({ name, type, mark }, index) => (
        <g key={index} transform={`translate(0 ${baseline(index)})`}>
          {mark && (
            <text
              x={padding}
              y={-0.5}
              fontSize={9.5}
              fontWeight={650}
              fill={paint[mark === 'PK' ? 'warning' : 'accent-text']}
            >
              {mark}
            </text>
          )}
          <text x={padding + keyMark} fill={paint.text}>
            {name}
          </text>
          <text x={width - padding} textAnchor="end" fontSize={11} fill={paint['text-faint']}>
            {type}
          </text>
        </g>
      ))}
      {more > 0 && (
        <text x={padding + keyMark} y={baseline(rows.length)} fontSize={11} fill={paint['text-faint']}>
          {plural(more, 'more column')}
        </text>
      )}
    </g>
  );
});

const describe = ({ from, to, key }: Link) =>
  `${from.name} (${key.columns.join(', ')}) refers to ${to.name} (${key.references.join(', ')})`;

interface DrawingProps extends Pick<TableProps, 'onOpen'> {
  layout: Layout;
  centre?: TableInfo;
  ref: Ref<SVGSVGElement>;
}

/** Every colour is an attribute, read when it mounts, so the element is a whole SVG file as it stands. */
export const Drawing = memo(function Drawing({
  layout: { width, height, boxes, lines },
  centre,
  onOpen,
  ref,
}: DrawingProps) {
  const [paint] = useState(readPaint);
  const [pointed, setPointed] = useState<TableInfo>();
  return (
    <svg
      ref={ref}
      role="group"
      aria-label="Diagram"
      width={width}
      height={height}
      viewBox={`0 0 ${width} ${height}`}
      fontFamily={paint['font-mono']}
      fontSize={12}
    >
      <rect width={width} height={height} fill={paint.bg} />
      {(['text-faint', 'accent-text'] as const).map((colour) => (
        <marker
          key={colour}
          id={`arrow-${colour}`}
          markerUnits="userSpaceOnUse"
          markerWidth={8}
          markerHeight={8}
          refX={8}
          refY={4}
          orient="auto"
        >
          <path d="M1 1l7 3l-7 3z" fill={paint[colour]} />
        </marker>
      ))}
      {lines.map(({ link, path }, index) => {
        const isLit = link.from === pointed || link.to === pointed;
        const colour = isLit ? 'accent-text' : 'text-faint';
        return (
          <path
            key={index}
            d={path}
            fill="none"
            stroke={paint[colour]}
            strokeWidth={isLit ? 1.75 : 1}
            markerEnd={`url(#arrow-${colour})`}
          >
            <title>{describe(link)}</title>
          </path>
        );
      })}
      {boxes.map((box) => (
        <TableBox
          key={keyOf(box.table)}
          box={box}
          paint={paint}
          isCentre={box.table === centre}
          onPoint={setPointed}
          onOpen={onOpen}
        />
      ))}
    </svg>
  );
});
