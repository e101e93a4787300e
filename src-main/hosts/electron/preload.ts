import { contextBridge, ipcRenderer, webUtils } from 'electron';

type PortMessage = { source: unknown; data: unknown; ports: Parameters<typeof ipcRenderer.postMessage>[2] };
declare const window: { addEventListener(type: 'message', listener: (event: PortMessage) => void): void };

// The page sends one end of a channel, and everything else travels over that.
window.addEventListener('message', ({ source, data, ports = [] }) => {
  if (source === window && data === 'candor:connect') ipcRenderer.postMessage('candor:connect', null, [...ports]);
});

contextBridge.exposeInMainWorld('candor', { pathOf: (file: File) => webUtils.getPathForFile(file) });
