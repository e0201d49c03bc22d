import { fileURLToPath } from 'node:url';
import {
  type EventListener,
  openProject,
  type Project,
  type ProjectOptions,
  type RunOptions,
  readPasswordFile,
} from '@tsible/core';
import { builtinModules } from '@tsible/modules';
import type { ProjectOption, RunOption } from '../options/shared.js';
import type { Session } from './command.js';

/** The commands are bundled into `dist`, beside `roles`. */
const SHIPPED_ROLES = fileURLToPath(new URL('../roles', import.meta.url));

export function openProjectOf<Name extends string>(
  session: Session<Name | ProjectOption>,
  onEvent: EventListener,
  more: Partial<ProjectOptions> = {},
): Promise<Project> {
  const { args, settings, signal, prompts } = session;
  return openProject({
    cwd: process.cwd(),
    env: process.env,
    settings,
    signal,
    prompts,
    onEvent,
    modules: builtinModules,
    shippedRoles: [SHIPPED_ROLES],
    inventory: args.has('inventory') ? args.all('inventory') : undefined,
    extraVars: args.all('extraVars'),
    vaultIds: [...args.all('vaultId'), ...args.all('vaultPasswordFile')],
    limit: args.last('limit'),
    ...more,
  });
}

/** What a run needs beyond its project. It asks for the passwords that the options say to ask for. */
export async function runOptionsOf<Name extends string>(
  session: Session<Name | ProjectOption | RunOption>,
): Promise<RunOptions> {
  const { args, settings, prompts, signal, screen, warn } = session;
  if (settings.verbosity > 0)
    screen.line(
      settings.configFile === undefined
        ? 'No config file found; using defaults'
        : `Using ${settings.configFile} as config file`,
      'verbose',
    );
  if (args.has('scpExtraArgs') || args.has('sftpExtraArgs'))
    warn('--scp-extra-args and --sftp-extra-args have no effect: tsible uses neither program.');
  if (args.has('modulePath')) warn('--module-path has no effect: running modules from files is not implemented.');
  const password = async (
    isAsked: boolean,
    question: string,
    file: string | undefined,
  ): Promise<string | undefined> => {
    if (isAsked || file === '-') return (await prompts.ask(question, { echo: false })) || undefined;
    return file === undefined ? undefined : readPasswordFile(file, { cwd: process.cwd(), env: process.env, signal });
  };
  const connectionPassword = await password(settings.askPass, 'SSH password: ', settings.connectionPasswordFile);
  const becomeQuestion = `BECOME password${settings.askPass ? '[defaults to SSH password]' : ''}: `;
  const becomePassword = await password(settings.becomeAskPass, becomeQuestion, settings.becomePasswordFile);
  return {
    connectionPassword,
    becomePassword: becomePassword ?? (settings.becomeAskPass && settings.askPass ? connectionPassword : undefined),
    flushCache: args.has('flushCache'),
  };
}
