import { useState } from 'react';
import { Button } from './button.tsx';
import { Dialog, showDialog } from './dialog.tsx';
import { TextField } from './fields.tsx';

interface Question {
  title: string;
  label: string;
  /** The verb, such as `Rename`. */
  action: string;
  initial?: string;
  description?: string;
}

function TextDialog({ question, close }: { question: Question; close: (text?: string) => void }) {
  const { title, label, action, initial = '', description } = question;
  const [text, setText] = useState(initial);
  return (
    <Dialog
      title={title}
      onClose={() => close()}
      onSubmit={() => close(text.trim())}
      footer={
        <>
          <Button onPress={() => close()}>Cancel</Button>
          <Button variant="primary" type="submit" isDisabled={!text.trim()}>
            {action}
          </Button>
        </>
      }
    >
      <TextField
        label={label}
        description={description}
        autoFocus
        value={text}
        onChange={setText}
        onFocus={(event) => event.target.select()}
      />
    </Dialog>
  );
}

/** Asks for one line of text. Undefined if dismissed. */
export function askText(question: Question): Promise<string | undefined> {
  return showDialog<string>((close) => <TextDialog question={question} close={close} />);
}
