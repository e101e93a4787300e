import { Check, CircleAlert, X } from 'lucide-react';
import { create } from 'zustand';
import type { ErrorInfo } from '#shared/errors.ts';
import { errorOf } from '../api.ts';
import { IconButton } from './button.tsx';
import styles from './toast.module.css';

const CONFIRMATION_MS = 2500;

interface Toast {
  message: string;
  hint?: string;
  failed?: boolean;
}

const useToasts = create<{ toasts: Toast[] }>(() => ({ toasts: [] }));

function show(added: Toast) {
  useToasts.setState(({ toasts }) => ({
    toasts: [...toasts.filter(({ message }) => message !== added.message), added],
  }));
}

function dismiss(gone: Toast) {
  useToasts.setState(({ toasts }) => ({ toasts: toasts.filter((shown) => shown !== gone) }));
}

/** A quiet confirmation that goes away by itself. */
export function toast(message: string): void {
  const confirmation = { message };
  show(confirmation);
  setTimeout(() => dismiss(confirmation), CONFIRMATION_MS);
}

/** For a failure that has no pane of its own. It stays until it is dismissed. */
export function toastError({ code, message, hint }: ErrorInfo): void {
  if (code !== 'cancelled') show({ message, hint, failed: true });
}

/** Starts work that nothing waits for, and shows its failure. */
export function attempt(work: () => unknown): void {
  new Promise((resolve) => resolve(work())).catch((error: unknown) => toastError(errorOf(error)));
}

export function copyText(text: string, confirmation = 'Copied'): void {
  attempt(() => navigator.clipboard.writeText(text).then(() => toast(confirmation)));
}

export function ToastHost() {
  const { toasts } = useToasts();
  return (
    <section className={styles.toasts} aria-label="Notifications" aria-live="polite" data-react-aria-top-layer>
      {toasts.map((shown) => (
        <div key={shown.message} className={styles.toast} data-tone={shown.failed ? 'danger' : 'success'}>
          {shown.failed ? <CircleAlert /> : <Check />}
          <div>
            <p>{shown.message}</p>
            {shown.hint && <p className={styles.hint}>{shown.hint}</p>}
          </div>
          {shown.failed && <IconButton icon={X} label="Dismiss" onPress={() => dismiss(shown)} />}
        </div>
      ))}
    </section>
  );
}
