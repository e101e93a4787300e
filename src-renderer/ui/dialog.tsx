import { X } from 'lucide-react';
import { Fragment, type ReactNode } from 'react';
import { Dialog as AriaDialog, Heading, Modal, ModalOverlay } from 'react-aria-components';
import { create } from 'zustand';
import { Button, IconButton } from './button.tsx';
import styles from './dialog.module.css';

interface DialogProps {
  title: string;
  description?: ReactNode;
  width?: number;
  role?: 'dialog' | 'alertdialog';
  /** Stays in view above the buttons, however far the body is scrolled. */
  notice?: ReactNode;
  /** Buttons, the main one last. */
  footer?: ReactNode;
  onClose: () => void;
  /** Called by Enter in a field and by a button of type `submit`. */
  onSubmit?: () => void;
  children?: ReactNode;
}

/** Open for as long as it is rendered. */
export function Dialog({
  title,
  description,
  width = 440,
  role,
  notice,
  footer,
  onClose,
  onSubmit,
  children,
}: DialogProps) {
  return (
    <ModalOverlay className={styles.backdrop} isOpen onOpenChange={onClose}>
      <Modal className={styles.modal} style={{ width }}>
        <AriaDialog className={styles.dialog} role={role}>
          <form
            onSubmit={(event) => {
              event.preventDefault();
              event.stopPropagation();
              onSubmit?.();
            }}
          >
            <div className={styles.header}>
              <Heading slot="title">{title}</Heading>
              {description && <div className={styles.description}>{description}</div>}
            </div>
            {children && <div className={styles.body}>{children}</div>}
            {notice && <div className={styles.notice}>{notice}</div>}
            {footer && <div className={styles.footer}>{footer}</div>}
            <IconButton className={styles.close} icon={X} label="Close" onPress={onClose} />
          </form>
        </AriaDialog>
      </Modal>
    </ModalOverlay>
  );
}

const useDialogs = create<{ dialogs: { id: number; element: ReactNode }[] }>(() => ({ dialogs: [] }));
let lastId = 0;

/** Shows what `render` returns until it calls `close`, and resolves to what `close` was given. */
export function showDialog<Answer = void>(
  render: (close: (answer?: Answer) => void) => ReactNode,
): Promise<Answer | undefined> {
  return new Promise((resolve) => {
    const id = ++lastId;
    const element = render((answer) => {
      useDialogs.setState(({ dialogs }) => ({ dialogs: dialogs.filter((dialog) => dialog.id !== id) }));
      resolve(answer);
    });
    useDialogs.setState(({ dialogs }) => ({ dialogs: [...dialogs, { id, element }] }));
  });
}

export function DialogHost() {
  const { dialogs } = useDialogs();
  return dialogs.map(({ id, element }) => <Fragment key={id}>{element}</Fragment>);
}

interface Question {
  title: string;
  description?: ReactNode;
  body?: ReactNode;
  /** The verb, such as `Delete`. */
  action: string;
  /** Focus then starts on Cancel, so that a stray Enter does no harm. */
  danger?: boolean;
  width?: number;
}

export async function confirm({ body, action, danger, ...dialog }: Question): Promise<boolean> {
  const answer = await showDialog<boolean>((close) => (
    <Dialog
      {...dialog}
      role="alertdialog"
      onClose={() => close(false)}
      footer={
        <>
          <Button autoFocus={danger} onPress={() => close(false)}>
            Cancel
          </Button>
          <Button variant={danger ? 'danger' : 'primary'} autoFocus={!danger} onPress={() => close(true)}>
            {action}
          </Button>
        </>
      }
    >
      {body}
    </Dialog>
  ));
  return answer === true;
}
