import { randomUUID } from 'node:crypto';
import { expect, onTestFinished, test, vi } from 'vitest';
import { connect, openSession } from '../test/postgres/support.ts';
import { createPostgresDatabase } from '../test/support/servers.ts';
import { sshHome, sshUser, startSshd } from '../test/support/sshd.ts';

test.runIf(process.platform === 'linux' && process.getuid() === 0)(
  'a password opens a tunnel through sshd',
  async () => {
    const password = randomUUID();
    const { url } = await createPostgresDatabase();
    const sshd = await startSshd([], { password });
    onTestFinished(() => sshd.stop());
    vi.stubEnv('HOME', sshHome({ known_hosts: `${sshd.name} ${sshd.hostKeys[0].publicKey}\n` }));
    const ssh = { host: '127.0.0.1', port: sshd.port, user: sshUser, auth: 'password' };
    const signIn = (sshSecret) => openSession(connect(url, { ssh }, { sshSecret }));

    await expect(signIn('wrong')).rejects.toMatchObject({ code: 'password_required' });
    expect(await (await signIn(password)).value('SELECT 1')).toBe('1');
    expect(sshd.output()).toContain(`Accepted password for ${sshUser}`);
  },
);
