import { resolve } from 'node:path';
import type { Settings } from '@tsible/core';
import { type Arguments, CommandLineError } from './parse.js';

/** The settings with the command line's choices in their place. An option that a command lacks is simply never given. */
export function withOptions(settings: Settings, args: Arguments<string>): Settings {
  args.refuseTogether('askPass', 'connectionPasswordFile');
  args.refuseTogether('askBecomePass', 'becomePasswordFile');
  args.refuseTogether('askVaultPass', 'vaultPasswordFile');
  if ((args.integer('forks') ?? 1) < 1) throw new CommandLineError('--forks must be 1 or more.');
  const path = (name: string): string | undefined => (args.has(name) ? resolve(args.last(name) ?? '') : undefined);
  const flag = (name: string): true | undefined => args.has(name) || undefined;
  const chosen: { readonly [K in keyof Settings]?: Settings[K] | undefined } = {
    verbosity: args.all('verbose').length || undefined,
    forks: args.integer('forks'),
    transport: args.last('connection'),
    remoteUser: args.last('user'),
    privateKeyFile: args.last('privateKey'),
    timeout: args.integer('timeout'),
    sshCommonArgs: args.last('sshCommonArgs'),
    sshExtraArgs: args.last('sshExtraArgs'),
    askPass: flag('askPass'),
    connectionPasswordFile: args.last('connectionPasswordFile'),
    become: flag('become'),
    becomeUser: args.last('becomeUser'),
    becomeMethod: args.last('becomeMethod'),
    becomeAskPass: flag('askBecomePass'),
    becomePasswordFile: args.last('becomePasswordFile'),
    askVaultPass: flag('askVaultPass'),
    forceHandlers: flag('forceHandlers'),
    playbookDirectory: path('playbookDirectory'),
  };
  return { ...settings, ...Object.fromEntries(Object.entries(chosen).filter(([, value]) => value !== undefined)) };
}
