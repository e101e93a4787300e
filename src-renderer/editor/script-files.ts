import type { Tab } from '#shared/rpc/tabs.ts';
import { api, deliver } from '../api.ts';
import { connectionById } from '../connections/store.ts';
import { openQuery, updateTab } from '../tabs/store.ts';
import { toast } from '../ui/index.ts';

export async function openScript(path: string): Promise<void> {
  const { name, text } = await api.app.readScript({ path });
  openQuery({ title: name, text });
}

export async function saveScript(tab: Tab, text: string): Promise<void> {
  const extension = connectionById(tab.connectionId)?.address.engine === 'mongodb' ? 'json' : 'sql';
  const suggestedName = `${tab.title.replace(/\.(sql|json)$/i, '').replaceAll(/[/\\:]/g, '-')}.${extension}`;
  const file = await api.app.saveText({ suggestedName, text });
  if (!file) return;
  deliver(file);
  updateTab(tab.id, { title: file.name });
  toast(`Saved ${file.name}`);
}
