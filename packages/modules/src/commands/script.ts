import { readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { defineAction, ModuleError, param, quoteShellWord, splitShellWords, startFailure } from '@tsible/core/module';
import { readLocal } from '../shared/source.js';
import { findGuard } from './guards.js';
import { exitOutcome } from './outcome.js';
import storeAndRunScript from './store-and-run.sh';

export const script = defineAction({
  name: 'ansible.builtin.script',
  controllerFile: { folder: 'files', option: 'cmd' },
  checkMode: true,
  plans: true,
  runsCommand: true,
  freeForm: 'cmd',
  params: {
    cmd: param.str({ required: true }),
    chdir: param.str(),
    creates: param.path(),
    removes: param.path(),
    executable: param.str(),
    decrypt: param.bool({ default: true }),
  },
  async run({ params, host, checkMode, controller, shell = '/bin/sh' }) {
    const guard = await findGuard(host, params, { cwd: undefined, globs: false });
    if (guard !== undefined) {
      const state = guard.option === 'creates' ? 'exists' : 'does not exist';
      return { changed: false, skipped: true, msg: `${guard.path} ${state}, matching ${guard.option} option` };
    }
    const cwd = params.chdir || undefined;
    if (cwd?.startsWith('/') === false) throw new ModuleError('script-chdir', `chdir ${cwd} must be an absolute path.`);
    const { name, rest } = splitName(params.cmd);
    const path = controller.findFile('files', name);
    if (checkMode) {
      if (params.creates || params.removes) return { changed: true };
      return { changed: false, skipped: true, msg: 'Check mode is not supported for this task.' };
    }
    if (host.plan !== undefined) {
      host.plan.noteCommand();
      return { changed: true };
    }
    const content =
      (params.decrypt ? controller.decryptFile(path) : undefined) ?? readLocal(path, () => readFileSync(path));
    const line = `${params.executable ?? interpreterOf(content, shell)} "$0"${rest}`;
    const args = [basename(path), String(content.length), line, shell];
    const result = await host.script(storeAndRunScript, args, {
      stdin: content,
      cwd,
      ownPipes: true,
      exactPath: true,
      live: true,
    });
    const failure = startFailure({ argv: [name], cwd }, result);
    if (failure !== undefined) throw new ModuleError('command-not-started', failure);
    return exitOutcome(result);
  },
});

/** What follows the script's name is shell text, as in Ansible: it may hold variables and redirections. */
function splitName(cmd: string): { name: string; rest: string } {
  const [, word = '', rest = ''] = /^\s*((?:[^\s'"\\]|\\.|'[^']*'|"(?:[^"\\]|\\.)*")*)(.*)$/s.exec(cmd) ?? [];
  const [name] = splitShellWords(word);
  if (name === undefined) throw new ModuleError('command-missing', `No script is named in '${cmd}'.`);
  return { name, rest };
}

/** Naming the interpreter, as the kernel would, lets the script run from a folder mounted `noexec`. */
function interpreterOf(content: Buffer, shell: string): string {
  const start = content.toString('utf8', 0, 256);
  if (/^\ufeff#!|^#!.*\r\n/.test(start)) {
    throw new ModuleError('script-format', "The script's #! line has a byte order mark or a Windows line ending.", {
      hint: 'Save it as plain UTF-8 with LF line endings.',
    });
  }
  const [, program, argument] = /^#![ \t]*(\S+)[ \t]*(.*?)[ \t]*$/m.exec(start.split('\n')[0] ?? '') ?? [];
  if (program === undefined) return start.includes('\0') ? '' : quoteShellWord(shell);
  return [program, ...(argument ? [argument] : [])].map(quoteShellWord).join(' ');
}
