import { PencilLine, Telescope } from 'lucide-react';

export const modes = {
  plan: {
    label: 'Plan',
    icon: PencilLine,
    does: 'Drafts one statement and checks it. It runs nothing: you do.',
    sends: 'Sends structure, never rows.',
    placeholder: 'Describe the statement you need. @ pins a table.',
  },
  auto: {
    label: 'Auto',
    icon: Telescope,
    does: 'Runs read-only statements within a budget, and cites them in its answer.',
    sends: 'Sends the rows it reads, once you agree.',
    placeholder: 'Ask a question about the data. @ pins a table.',
  },
};

export const modeOptions = (['plan', 'auto'] as const).map((value) => ({ value, ...modes[value] }));
