import type { Completion } from '#shared/result.ts';
import { ResultArtifact } from '../../calls/artifacts/result-artifact.ts';
import type { RowSink } from '../../providers/provider.ts';
import { EncodingSink, type Format } from '../../transfer/formats/format.ts';
import { print, say } from './command.ts';

/** Prints a script's results. `run` executes one statement into the sink that it is given. */
export interface ScriptOutput {
  statement(run: (sink: RowSink) => Promise<Completion>, isLast: boolean): Promise<void>;
  end(): Promise<void>;
}

function finish(sink: EncodingSink, truncated: boolean): void {
  for (const note of sink.end(truncated)) say(note);
}

/** Every result, and what each other statement did. */
export function everyResult(format: Format): ScriptOutput {
  return {
    async statement(run) {
      const sink = new EncodingSink(format, process.stdout);
      const { command = 'Done', affected, truncated } = await run(sink);
      if (sink.started) finish(sink, truncated);
      else print(affected === undefined ? command : `${command} ${affected}`);
    },
    async end() {},
  };
}

/** The last result alone. An earlier one is held, in case no later statement has any. */
export function lastResult(format: Format, home: string, whenNone: string): ScriptOutput {
  const output = new EncodingSink(format, process.stdout);
  let held: ResultArtifact | undefined;
  let truncated = false;
  let results = 0;
  return {
    async statement(run, isLast) {
      const sink = isLast ? output : new ResultArtifact(home);
      const before = results;
      const completion = await run({
        columns(columns) {
          results++;
          held?.[Symbol.dispose]();
          held = sink instanceof ResultArtifact ? sink : undefined;
          sink.columns(columns);
        },
        rows: (batch) => sink.rows(batch),
      });
      if (results > before) truncated = completion.truncated;
    },
    async end() {
      using artifact = held;
      if (artifact) output.columns(artifact.handle.columns);
      for (const batch of artifact?.batches() ?? []) await output.rows(batch);
      if (results === 0) process.stdout.write(whenNone);
      if (results > 1) say(`This is the last of ${results} results.`);
      finish(output, truncated);
    },
  };
}
