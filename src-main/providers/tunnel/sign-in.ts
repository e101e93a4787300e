import { existsSync, readFileSync } from 'node:fs';
import ssh2, { type AnyAuthMethod } from 'ssh2';
import type { SshAddress } from '#shared/connection.ts';
import { CandorError, describeError } from '#shared/errors.ts';
import { expandHome } from '../../util/expand-home.ts';
import type { Hop } from './route.ts';

export interface SignIn {
  methods: AnyAuthMethod[];
  /** What to report if the server takes none of them. */
  refusal: CandorError;
}

const needsSecret = (message: string) => new CandorError('password_required', message, { secret: 'sshSecret' });

function readKey(file: string, passphrase: string | undefined) {
  try {
    const key = ssh2.utils.parseKey(readFileSync(file), passphrase);
    if (key instanceof Error) throw key;
    if (!key.isPrivateKey()) throw new Error('it is the public half');
    return key;
  } catch (error) {
    const { message } = describeError(error);
    if (/passphrase/i.test(message)) return needsSecret(`The SSH key ${file} needs its passphrase.`);
    return new CandorError('configuration', `The SSH key ${file} cannot be used: ${message}`);
  }
}

function withPassword({ user: username, host }: Hop, password: string | undefined): SignIn {
  if (!password)
    return {
      methods: [{ type: 'none', username }],
      refusal: needsSecret(`${host} asks for the SSH password of ${username}.`),
    };
  return {
    methods: [
      { type: 'password', username, password },
      {
        type: 'keyboard-interactive',
        username,
        prompt: (_name, _help, _language, prompts, finish) => finish(prompts.map(() => password)),
      },
    ],
    refusal: needsSecret(`${host} refused the SSH password of ${username}.`),
  };
}

/** The password and the chosen method are for the last server alone. A jump host is offered the keys and the agent. */
export function signIn(hop: Hop, isLast: boolean, { auth, keyFile }: SshAddress, secret: string | undefined): SignIn {
  if (isLast && auth === 'password') return withPassword(hop, secret);
  const { user: username, host, agent } = hop;
  const chosen = auth === 'key' && keyFile ? [expandHome(keyFile)] : [];
  const files = isLast && chosen.length > 0 ? chosen : [...chosen, ...hop.keyFiles.filter((file) => existsSync(file))];
  const keys = files.map((file) => readKey(file, auth === 'key' ? secret : undefined));

  const methods = keys.flatMap((key): AnyAuthMethod | [] =>
    key instanceof Error ? [] : { type: 'publickey', username, key },
  );
  if (agent && !(isLast && auth === 'key')) methods.push({ type: 'agent', username, agent });
  const unusable = auth === 'key' ? keys.find((key) => key instanceof CandorError) : undefined;
  const hint =
    auth === 'agent' ? 'Check the user name, and that "ssh-add -l" lists the key.' : 'Check the user name and the key.';
  const reason =
    methods.length > 0
      ? `${host} accepted no SSH key for ${username}.`
      : `There is no SSH agent or key to sign in to ${host} with.`;
  return { methods, refusal: unusable ?? new CandorError('unavailable', reason, { hint }) };
}
