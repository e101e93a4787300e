import type { FinishReason } from './agent-events.ts';

/** Why a run ended, in a few words. The event's own message adds the particulars. */
export const endingWords: Record<FinishReason, string> = {
  drafted: 'Drafted, not run',
  answered: 'Answered',
  'no-draft': 'No statement was drafted',
  'cannot-answer': 'This database cannot answer that',
  'no-report': 'The model gave no report with evidence',
  'budget-exhausted': 'A budget ran out',
  'engine-unsupported': 'Auto mode does not run on this engine',
  'tools-unsupported': 'This model cannot call tools',
  'consent-required': 'Sending rows needs your consent',
  'model-failed': 'The model failed',
  failed: 'The run failed',
  stopped: 'Stopped',
  interrupted: 'Interrupted before it finished',
};
