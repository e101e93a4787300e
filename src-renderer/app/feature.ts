import type { LucideIcon } from 'lucide-react';
import type { ComponentType } from 'react';
import type { Connection } from '#shared/connection.ts';
import type { ErrorInfo } from '#shared/errors.ts';
import type { TableInfo } from '#shared/inventory.ts';
import type { Tab } from '#shared/rpc/tabs.ts';
import type { ResultHandle } from '#shared/statement-run.ts';
import type { StatementSpan } from '#shared/verdict.ts';
import type { MenuAction } from '../ui/menu.tsx';

/** Listed in the palette, and in the application menu if it names one. A failure is shown to the person. */
export interface Command {
  id: string;
  title: string;
  icon?: LucideIcon;
  /** Such as `Mod+Shift+E`. */
  shortcut?: string;
  menu?: 'File' | 'Edit' | 'View' | 'Query' | 'Connection' | 'Help';
  enabled?: () => boolean;
  run: () => unknown;
}

export interface Action<Target> {
  title: string;
  icon?: LucideIcon;
  /** Lower comes first; 50 if absent. A table's first action is what Enter and a double click do. */
  order?: number;
  when?: (target: Target) => boolean;
  run: (target: Target) => unknown;
}

export interface TableTarget {
  connection: Connection;
  table: TableInfo;
}

/** The selection, or else the statement at the cursor. The span is into the tab's text. */
export interface StatementTarget extends StatementSpan {
  tabId: string;
  connection: Connection;
}

export interface FailureTarget {
  tabId: string;
  connection: Connection;
  statement: string;
  error: ErrorInfo;
}

export interface ResultTarget {
  tabId: string;
  connection: Connection;
  statement: string;
  result: ResultHandle;
  /** Whether `result` holds every row of the statement. */
  complete: boolean;
}

export interface TabView {
  kind: string;
  icon: LucideIcon;
  /** Mounted only while its tab is the active one. */
  View: ComponentType<{ tab: Tab }>;
  /** Buttons at the right end of the tab strip, so that the view needs no bar of its own. */
  Actions?: ComponentType<{ tab: Tab }>;
}

export interface ResultView {
  id: string;
  title: string;
  icon?: LucideIcon;
  when?: (target: ResultTarget) => boolean;
  View: ComponentType<ResultTarget>;
}

export interface SettingsSection {
  id: string;
  title: string;
  icon: LucideIcon;
  order?: number;
  View: ComponentType;
}

export interface StatusItem {
  side: 'left' | 'right';
  order?: number;
  View: ComponentType;
}

export interface FileHandler {
  /** In lower case, without the dot. */
  extensions: string[];
  /** `path` is absent in the web host, where a page cannot learn it. */
  open: (dropped: { file: File; path?: string }) => unknown;
}

/** What a folder's `feature.ts` exports as `feature`. Any component may be lazy. */
export interface Feature {
  tabViews?: TabView[];
  commands?: Command[];
  tableActions?: Action<TableTarget>[];
  connectionActions?: Action<Connection>[];
  statementActions?: Action<StatementTarget>[];
  failureActions?: Action<FailureTarget>[];
  resultActions?: Action<ResultTarget>[];
  resultViews?: ResultView[];
  statusItems?: StatusItem[];
  settings?: SettingsSection[];
  /** Always mounted. */
  overlays?: ComponentType[];
  fileHandlers?: FileHandler[];
  /** Asked before a tab closes or changes its connection, either of which ends its session. */
  mayCloseTab?: (tab: Tab) => boolean | Promise<boolean>;
  onTabClosed?: (tab: Tab) => void;
  /** The right-hand pane. */
  rail?: ComponentType;
  /** The pane under the editor. */
  resultsPane?: ComponentType<{ tabId: string }>;
}

type Contribution<Key extends keyof Feature> =
  NonNullable<Feature[Key]> extends (infer Item)[] ? Item : NonNullable<Feature[Key]>;

const features: Feature[] = [];

export function registerFeatures(found: Feature[]): void {
  features.push(...found);
}

const orderOf = (item: object) => ('order' in item && typeof item.order === 'number' ? item.order : 50);

/** What every feature gives under one key, in order. It is empty until modules have loaded. */
export function contributions<Key extends keyof Feature>(key: Key): Contribution<Key>[] {
  const items = features.flatMap((feature): object | object[] => feature[key] ?? []);
  return items.toSorted((a, b) => orderOf(a) - orderOf(b)) as Contribution<Key>[];
}

/** The actions that apply to `target`, ready for a menu or for buttons. */
export function actionsFor<Target>(actions: Action<Target>[], target: Target): MenuAction[] {
  return actions
    .filter(({ when }) => when?.(target) ?? true)
    .map(({ title, icon, run }) => ({ title, icon, run: () => run(target) }));
}
