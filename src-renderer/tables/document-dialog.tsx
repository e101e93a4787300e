import { useState } from 'react';
import { CandorError, type ErrorInfo } from '#shared/errors.ts';
import { readableJson, typedJson } from '#shared/mongo/edit.ts';
import { errorOf } from '../api.ts';
import { Button, Dialog, ErrorNotice, matchesShortcut, showDialog, TextArea } from '../ui/index.ts';

function DocumentDialog({ document, close }: { document?: string; close(document?: string): void }) {
  const [text, setText] = useState(() => (document ? readableJson(document) : '{\n  \n}'));
  const [error, setError] = useState<ErrorInfo>();

  function submit() {
    try {
      const typed = typedJson(text, document);
      if (!typed.startsWith('{')) throw new CandorError('invalid_argument', 'A document is a JSON object.');
      close(typed);
    } catch (thrown) {
      const { position, ...found } = errorOf(thrown);
      const line = position === undefined ? '' : `Line ${text.slice(0, position).split('\n').length}: `;
      setError({ ...found, message: line + found.message });
    }
  }

  return (
    <Dialog
      title={document ? 'Edit the document' : 'Add a document'}
      description="Extended JSON. A number keeps its field's type; in a new field, 5 is an int and 5.0 a double."
      width={680}
      notice={error && <ErrorNotice error={error} />}
      onClose={() => close()}
      onSubmit={submit}
      footer={
        <>
          <Button onPress={() => close()}>Cancel</Button>
          <Button type="submit" variant="primary" shortcut="Mod+Enter">
            Stage
          </Button>
        </>
      }
    >
      <TextArea
        autoFocus
        mono
        hideLabel
        label="Document"
        rows={18}
        value={text}
        onChange={setText}
        onKeyDown={(event) => matchesShortcut(event.nativeEvent, 'Mod+Enter') && submit()}
      />
    </Dialog>
  );
}

/** The document as the person left it, with every number's type spelled out. Undefined if they cancelled. */
export const askDocument = (document?: string) =>
  showDialog<string>((close) => <DocumentDialog document={document} close={close} />);
