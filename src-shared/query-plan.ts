export interface PlanNode {
  /** The operator, such as `Seq Scan` or `COLLSCAN`. */
  title: string;
  /** The table, collection or index that it reads. */
  subject?: string;
  /** Conditions, keys and the like, as label and text. */
  details: [string, string][];
  estimatedRows?: number;
  /** In the engine's units, children included. */
  cost?: number;
  actualRows?: number;
  /** Children included. */
  actualMs?: number;
  children: PlanNode[];
}

export interface QueryPlan {
  /** The statement was executed to measure it. */
  analyzed: boolean;
  roots: PlanNode[];
  /** The engine's own output. */
  raw: string;
}

/** A statement that is running on a server. */
export interface ServerActivity {
  id: string;
  user: string;
  database: string;
  state: string;
  statement: string;
  elapsedMs: number;
}
