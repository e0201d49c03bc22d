import { UsageError } from '../../errors/index.js';
import { readPasswordFile } from '../../files/index.js';
import type { ProjectOptions, Prompts } from './options.js';

export interface Passwords {
  readonly connectionPassword?: string | undefined;
  readonly becomePassword?: string | undefined;
}

type Sources = Pick<ProjectOptions, 'cwd' | 'env' | 'settings' | 'signal' | 'prompts' | 'secrets'>;

/** Adds to the given passwords those that the settings say to prompt for, or to read from a file. */
export async function gatherPasswords(given: Passwords, sources: Sources): Promise<Passwords> {
  const { askPass, becomeAskPass, connectionPasswordFile, becomePasswordFile } = sources.settings;
  async function password(isAsked: boolean, question: string, file: string | undefined): Promise<string | undefined> {
    if (isAsked) return (await askPassword(sources.prompts, question)) || undefined;
    return file === undefined ? undefined : readPasswordFile(file, sources);
  }
  const connectionPassword =
    given.connectionPassword ?? (await password(askPass, 'SSH password: ', connectionPasswordFile));
  const question = `BECOME password${askPass ? '[defaults to SSH password]' : ''}: `;
  const becomePassword = given.becomePassword ?? (await password(becomeAskPass, question, becomePasswordFile));
  const { settings } = sources;
  const configured = [settings.becomePassword, settings.sudoPassword, settings.suPassword, settings.doasPassword];
  for (const secret of [
    connectionPassword,
    becomePassword,
    ...configured,
    settings.privateKey,
    settings.privateKeyPassphrase,
  ])
    sources.secrets.add(secret);
  return {
    connectionPassword,
    becomePassword: becomePassword ?? (becomeAskPass && askPass ? connectionPassword : undefined),
  };
}

export async function askPassword(prompts: Prompts, question: string): Promise<string> {
  const answer = await prompts.ask(question, { kind: 'password', echo: false });
  if (answer !== undefined) return answer;
  throw new UsageError('no-terminal', `There is nobody to answer '${question.trim()}'`, {
    hint: 'Give the password, a file that holds it, or prompts.',
  });
}
