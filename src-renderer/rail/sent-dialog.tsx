import { Copy } from 'lucide-react';
import { Badge, Button, Code, copyText, Dialog, showDialog } from '../ui/index.ts';
import styles from './dialogs.module.css';
import type { Run } from './run.ts';

export function showWhatWasSent({ started, prompts }: Run): Promise<void> {
  return showDialog((close) => (
    <Dialog
      title="What was sent"
      description={`The exact messages that went to ${started?.model} at ${started?.endpoint}. Each later turn lists only what it added.`}
      width={760}
      onClose={close}
      footer={
        <Button icon={Copy} onPress={() => copyText(JSON.stringify(prompts, undefined, 2))}>
          Copy as JSON
        </Button>
      }
    >
      <div className={styles.turns} role="group" aria-label="Prompt" tabIndex={0}>
        {prompts.map(({ messages, tools }, turn) => (
          <section key={turn}>
            <h3>
              Turn {turn + 1}
              <small>{tools.length > 0 ? `Tools: ${tools.join(', ')}` : 'No tools'}</small>
            </h3>
            {messages.map(({ role, content }, index) => (
              <div key={index} className={styles.message}>
                <Badge>{role}</Badge>
                <Code text={content} language="text" />
              </div>
            ))}
          </section>
        ))}
      </div>
    </Dialog>
  ));
}
