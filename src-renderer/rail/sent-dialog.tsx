import { Copy } from 'lucide-react';
import { Badge, Button, Code, copyText, Dialog, showDialog } from '../ui/index.ts';
import styles from './dialogs.module.css';
import type { EventOf, Run } from './run.ts';

function Part({ label, text, language = 'text' }: { label: string; text: string; language?: 'text' | 'json' }) {
  return (
    <div className={styles.message}>
      <Badge>{label}</Badge>
      <Code text={text} language={language} />
    </div>
  );
}

function Turn({ turn, messages, whole, tools, definitions = [], mustCall }: EventOf<'prompt-sent'>) {
  const remarks = [
    whole && turn > 1 && 'The whole prompt again, shortened',
    tools.length > 0 ? `Tools: ${tools.join(', ')}` : 'No tools',
    mustCall && 'A tool call was required',
  ];
  return (
    <section>
      <h3>
        Turn {turn}
        <small>{remarks.filter(Boolean).join(' · ')}</small>
      </h3>
      {messages.map(({ role, content }, index) => (
        <Part key={index} label={role} text={content} />
      ))}
      {definitions.map((definition) => (
        <Part key={definition.name} label="function" text={JSON.stringify(definition)} language="json" />
      ))}
    </section>
  );
}

export function showWhatWasSent({ started, prompts }: Run): Promise<void> {
  return showDialog((close) => (
    <Dialog
      title="What was sent"
      description={`The exact messages and tools that went to ${started?.model} at ${started?.endpoint}. Each later turn lists only what it added.`}
      width={760}
      onClose={close}
      footer={
        <Button icon={Copy} onPress={() => copyText(JSON.stringify(prompts, undefined, 2))}>
          Copy as JSON
        </Button>
      }
    >
      <div className={styles.turns} role="group" aria-label="Prompt" tabIndex={0}>
        {prompts.map((prompt) => (
          <Turn key={prompt.turn} {...prompt} />
        ))}
      </div>
    </Dialog>
  ));
}
