import { EyeOff, ListChecks, Sparkles } from 'lucide-react';
import type { Connection } from '#shared/connection.ts';
import { currentStatement } from '../editor/actions.ts';
import { openSettings } from '../settings/open.ts';
import { Button, Empty, plural, toast } from '../ui/index.ts';
import styles from './intro.module.css';
import { modeOptions } from './modes.ts';
import { checkStatement, focusComposer, updateThread, useThread } from './store.ts';
import { chooseWithheld } from './withheld-dialog.tsx';

function checkEditor() {
  const target = currentStatement();
  if (target) checkStatement(target.connection.id, target.text);
  else toast('Put the cursor in a statement in the editor first');
}

export function NoModel() {
  return (
    <Empty
      icon={Sparkles}
      title="Add a model to ask questions"
      actions={
        <>
          <Button variant="primary" onPress={() => openSettings('agent')}>
            Add a model
          </Button>
          <Button icon={ListChecks} onPress={checkEditor}>
            Check my statement
          </Button>
        </>
      }
    >
      <p>
        Use OpenAI, Ollama, LM Studio, llama.cpp or any compatible endpoint. Until you add one, nothing leaves this
        machine.
      </p>
      <p className={styles.more}>The checks need no model. They read the statement at the cursor and never run it.</p>
    </Empty>
  );
}

/** What each mode may do, before the first question. */
export function Intro({ connection }: { connection: Connection }) {
  const { mode } = useThread(connection.id);
  const isMongo = connection.address.engine === 'mongodb';
  const withheld = connection.withheld?.length;
  return (
    <div className={styles.intro}>
      <h3>Ask about {connection.name}</h3>
      {modeOptions.map(({ value, label, icon: Icon, does, sends }) => (
        <button
          key={value}
          type="button"
          className={styles.mode}
          aria-pressed={value === mode}
          onClick={() => {
            updateThread(connection.id, { mode: value });
            focusComposer();
          }}
        >
          <Icon />
          <strong>{label} mode</strong>
          {isMongo && value === 'auto' ? (
            <span>Does not run on MongoDB, which has no read-only profile of its own.</span>
          ) : (
            <span>
              {does} {sends}
            </span>
          )}
        </button>
      ))}
      <div className={styles.links}>
        <Button variant="ghost" size="sm" icon={ListChecks} onPress={checkEditor}>
          Check my statement
        </Button>
        {!isMongo && (
          <Button variant="ghost" size="sm" icon={EyeOff} onPress={() => chooseWithheld(connection.id)}>
            {withheld ? `${plural(withheld, 'column')} withheld` : 'Withhold columns'}
          </Button>
        )}
      </div>
    </div>
  );
}
