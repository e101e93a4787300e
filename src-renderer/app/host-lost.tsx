import { Unplug } from 'lucide-react';
import type { ReactNode } from 'react';
import { useHostLost } from '../api.ts';
import { Button, Empty } from '../ui/index.ts';

const notices = {
  'taken-over': {
    title: 'Candor is open in another page',
    advice: 'Your tabs are there. Reload to work here instead.',
  },
  stopped: {
    title: 'Candor has stopped',
    advice: 'Your tabs are saved. Run candor web again, and open the address it prints.',
  },
};

/** Gives way to a notice once the web host stops answering, so that nothing is typed that cannot be saved. */
export function WhileHosted({ children }: { children: ReactNode }) {
  const lost = useHostLost();
  if (!lost) return children;
  return (
    <Empty
      icon={Unplug}
      title={notices[lost].title}
      actions={<Button onPress={() => location.reload()}>Reload</Button>}
    >
      {notices[lost].advice}
    </Empty>
  );
}
