import { Component, type ReactNode, Suspense } from 'react';
import { describeError, type ErrorInfo } from '#shared/errors.ts';
import { Button } from './button.tsx';
import { ErrorState, Loading } from './states.tsx';
import { toastError } from './toast.tsx';

interface Props {
  /** For what has no pane of its own: nothing shows while it loads, and a fault becomes a notification. */
  inline?: boolean;
  children: ReactNode;
}

/** Keeps a fault in one view from taking the window with it. */
export class Boundary extends Component<Props, { error?: ErrorInfo }> {
  override state: { error?: ErrorInfo } = {};

  static getDerivedStateFromError(error: unknown) {
    return { error: describeError(error) };
  }

  override componentDidCatch(error: unknown) {
    if (this.props.inline) toastError(describeError(error));
  }

  override render() {
    const { inline, children } = this.props;
    const { error } = this.state;
    if (!error) return <Suspense fallback={!inline && <Loading />}>{children}</Suspense>;
    if (inline) return null;
    const retry = <Button onPress={() => this.setState({ error: undefined })}>Try again</Button>;
    return <ErrorState title="This view could not be drawn" error={error} actions={retry} />;
  }
}
