import { ArrowLeft, Download, Network } from 'lucide-react';
import { useCallback, useMemo, useRef } from 'react';
import type { Inventory, TableInfo } from '#shared/inventory.ts';
import type { Tab } from '#shared/rpc/tabs.ts';
import { api, deliver } from '../api.ts';
import { refreshSchema, useConnections } from '../connections/store.ts';
import {
  attempt,
  Button,
  Empty,
  ErrorState,
  Loading,
  PaneHeader,
  plural,
  Select,
  toast,
  useTheme,
} from '../ui/index.ts';
import styles from './diagram.module.css';
import { Drawing } from './drawing.tsx';
import { type Graph, graphOf, schemasOf, type Scope } from './graph.ts';
import { layOut } from './layout.ts';
import { openDiagram } from './open.ts';
import { Viewport } from './viewport.tsx';

/** A name may hold control characters, which XML does not allow. */
async function exportSvg(svg: SVGSVGElement, name: string) {
  const text = new XMLSerializer().serializeToString(svg).replaceAll(/[\0-\x08\v\f\x0e-\x1f]/g, '\uFFFD');
  const file = await api.app.saveText({ suggestedName: `${name.replaceAll(/[^\p{L}\p{N}_-]/gu, '_')}.svg`, text });
  deliver(file);
  if (file) toast(`Saved ${file.name}`);
}

function summaryOf({ tables, links, leftOut }: Graph, { sampled }: Inventory): string {
  const drawn = sampled
    ? `${plural(tables.length, 'collection')}, with fields from a sample. MongoDB declares no keys between them.`
    : `${plural(tables.length, 'table')} and ${plural(links.length, 'foreign key')}.`;
  const missing = [
    leftOut.tables > 0 && plural(leftOut.tables, 'less connected table'),
    leftOut.links > 0 && plural(leftOut.links, 'more key'),
  ].filter(Boolean);
  return missing.length > 0 ? `Left out: ${missing.join(' and ')}. Drawn: ${drawn}` : drawn;
}

function Diagram({ tab: { connectionId = '', state }, inventory }: { tab: Tab; inventory: Inventory }) {
  const { schema, table } = state as Scope;
  const graph = useMemo(() => graphOf(inventory, { schema, table }), [inventory, schema, table]);
  const layout = useMemo(() => layOut(graph), [graph]);
  const theme = useTheme();
  const svg = useRef<SVGSVGElement>(null);
  const schemas = schemasOf(inventory);
  const show = useCallback((scope: Scope) => openDiagram(connectionId, scope), [connectionId]);
  const onOpen = useCallback((opened: TableInfo) => show({ schema: opened.schema, table: opened.name }), [show]);
  const summary = summaryOf(graph, inventory);

  return (
    <div className="fill">
      <PaneHeader
        actions={
          <Button
            size="sm"
            icon={Download}
            isDisabled={graph.tables.length === 0}
            onPress={() => attempt(() => svg.current && exportSvg(svg.current, table ?? graph.schema))}
          >
            Export as SVG
          </Button>
        }
      >
        {table !== undefined && (
          <Button size="sm" variant="ghost" icon={ArrowLeft} onPress={() => show({ schema: graph.schema })}>
            Whole schema
          </Button>
        )}
        {table === undefined && schemas.length > 1 && (
          <Select
            label="Schema"
            hideLabel
            value={graph.schema}
            options={schemas.map((value) => ({ value, label: value }))}
            onChange={(next) => show({ schema: next })}
          />
        )}
        <span className={`truncate ${styles.summary}`} title={summary}>
          {summary}
        </span>
      </PaneHeader>
      {graph.tables.length === 0 ? (
        <Empty icon={Network} title={table === undefined ? 'No tables to draw' : `${table} is no longer there`}>
          The diagram shows tables and the foreign keys between them. Views are not drawn.
        </Empty>
      ) : (
        <Viewport width={layout.width} height={layout.height}>
          <Drawing key={theme} ref={svg} layout={layout} centre={graph.centre} onOpen={onOpen} />
        </Viewport>
      )}
    </div>
  );
}

export function DiagramTab({ tab }: { tab: Tab }) {
  const { connectionId = '' } = tab;
  const { inventory, loading, error } = useConnections(({ schemas }) => schemas[connectionId]) ?? {};
  const connect = <Button onPress={() => refreshSchema(connectionId)}>Read the schema</Button>;
  if (inventory) return <Diagram tab={tab} inventory={inventory} />;
  if (loading) return <Loading label="Reading the schema…" />;
  if (error) return <ErrorState error={error} actions={connect} />;
  return <Empty icon={Network} title="Not connected" actions={connect} />;
}
