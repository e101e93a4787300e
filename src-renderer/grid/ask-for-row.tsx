import { useState } from 'react';
import { Button, Dialog, formatCount, showDialog, TextField } from '../ui/index.ts';

function RowDialog({ rowCount, close }: { rowCount: number; close(row?: number): void }) {
  const [text, setText] = useState('');
  const [refused, setRefused] = useState(false);
  const range = `A number from 1 to ${formatCount(rowCount)}.`;
  function submit() {
    const number = Number(text.replace(/[\s,_]/g, ''));
    if (Number.isInteger(number) && number >= 1 && number <= rowCount) close(number - 1);
    else setRefused(true);
  }
  const go = (
    <Button type="submit" variant="primary">
      Go
    </Button>
  );
  return (
    <Dialog title="Go to row" width={320} onClose={() => close()} onSubmit={submit} footer={go}>
      <TextField
        autoFocus
        mono
        hideLabel
        label="Row"
        value={text}
        onChange={setText}
        description={range}
        error={refused ? range : undefined}
      />
    </Dialog>
  );
}

/** The index of the row that the person names. */
export function askForRow(rowCount: number): Promise<number | undefined> {
  return showDialog<number>((close) => <RowDialog rowCount={rowCount} close={close} />);
}
