import type { Inventory } from '#shared/inventory.ts';
import type { Span } from '#shared/verdict.ts';

export interface Suggestion {
  kind: 'join' | 'column' | 'alias' | 'table' | 'schema' | 'keyword' | 'function' | 'template';
  label: string;
  /** The label if absent. A template's is in snippet syntax. */
  insert?: string;
  detail?: string;
}

export interface CompletionRequest {
  /** From the start of the statement that the cursor is in or after. */
  text: string;
  offset: number;
  inventory?: Inventory;
}

/** The span is what a suggestion replaces. The likeliest come first. */
export interface Completion extends Span {
  suggestions: Suggestion[];
  /** Only an existing name can stand here, so what is typed is the beginning of one. */
  isClosed?: boolean;
}

export const words = (list: string): string[] => list.trim().split(/\s+/);
