import { type ComponentType, useEffect, useState } from 'react';
import { Loading } from './states.tsx';

/**
 * A component whose code loads when it is first shown, or earlier through `preload`. It appears as soon as it has
 * loaded, whereas React holds a `lazy` component back until its fallback has shown for 300 ms.
 */
export function lazyView<Props extends object>(load: () => Promise<ComponentType<Props>>) {
  let loaded: ComponentType<Props> | undefined;
  const preload = async () => (loaded ??= await load());

  function LazyView(props: Props) {
    const [{ View, error }, setState] = useState<{ View?: ComponentType<Props>; error?: unknown }>({ View: loaded });
    useEffect(() => {
      if (View) return;
      preload().then(
        (component) => setState({ View: component }),
        (thrown: unknown) => setState({ error: thrown }),
      );
    }, [View]);
    if (error) throw error;
    return View ? <View {...props} /> : <Loading />;
  }
  return Object.assign(LazyView, { preload });
}
