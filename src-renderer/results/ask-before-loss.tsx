import { Button, Dialog, showDialog } from '../ui/index.ts';

interface Question<Choice> {
  title: string;
  description: string;
  /** Leaves everything as it is, and has the focus. */
  keep: string;
  /** The first loses work, and any other saves it. */
  choices: Choice[];
}

/** Undefined if the person keeps things as they are. */
export function askBeforeLoss<Choice extends string>({ keep, choices, ...words }: Question<Choice>) {
  return showDialog<Choice>((close) => (
    <Dialog
      {...words}
      role="alertdialog"
      onClose={() => close()}
      footer={
        <>
          <Button autoFocus onPress={() => close()}>
            {keep}
          </Button>
          {choices.map((choice, index) => (
            <Button key={choice} variant={index === 0 ? 'danger' : 'primary'} onPress={() => close(choice)}>
              {choice}
            </Button>
          ))}
        </>
      }
    />
  ));
}
