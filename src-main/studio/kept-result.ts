import type { Arrangement } from '#shared/arrangement.ts';
import type { StatementRun } from '#shared/statement-run.ts';
import type { ArrangedRows } from '../calls/artifacts/arranged-rows.ts';
import type { ResultArtifact } from '../calls/artifacts/result-artifact.ts';
import { inSlices } from '../calls/artifacts/slices.ts';
import type { StoredRows } from '../calls/artifacts/stored-rows.ts';

/** The window goes on showing one view while the next is made, and may drop an answer that was already sent. */
const viewsKept = 3;

/** One statement's rows, with the sorted and filtered views of them. */
export class KeptResult implements Disposable {
  readonly artifact: ResultArtifact;
  readonly statement: StatementRun;
  /** Continues the statement if it is paused, by another stretch or to its end. */
  readonly resume: (all: boolean) => void;
  #views: ArrangedRows[] = [];

  constructor(artifact: ResultArtifact, statement: StatementRun, resume: (all: boolean) => void) {
    this.artifact = artifact;
    this.statement = statement;
    this.resume = resume;
  }

  rows(id: string): StoredRows | undefined {
    return [this.artifact, ...this.#views].find(({ handle }) => handle.id === id);
  }

  async arrange(arrangement: Arrangement, signal?: AbortSignal): Promise<ArrangedRows> {
    const { arrange } = await import('../calls/artifacts/arranged-rows.ts');
    const view = await inSlices(arrange(this.artifact, arrangement), signal);
    this.#views = [view, ...this.#views].slice(0, viewsKept);
    return view;
  }

  /** The result or view of this id, with any rows that have been read since the view was made. */
  async current(id: string, signal?: AbortSignal): Promise<StoredRows | undefined> {
    const view = this.#views.find(({ handle }) => handle.id === id);
    return view && view.rowsSeen < this.artifact.handle.rowCount
      ? this.arrange(view.arrangement, signal)
      : this.rows(id);
  }

  [Symbol.dispose](): void {
    this.artifact[Symbol.dispose]();
  }
}
