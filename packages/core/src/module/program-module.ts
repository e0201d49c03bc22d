// Runs a project's own module that is an arbitrary program. It receives a file of arguments, and prints JSON.
import { basename } from 'node:path';
import { ValueError } from '../errors/index.js';
import { type CommandResult, ModuleError } from '../host/index.js';
import { quoteShellWord } from '../text/index.js';
import { Dict, parseJson, toJson, toText } from '../values/index.js';
import type { Controller } from './controller.js';
import { defineAction, type Module, type ModuleResult } from './define.js';
import runProgramModuleScript from './run-program-module.sh';

const USES_ANSIBLE =
  /^[ \t]*(?:from|import) +(?:ansible\.module_utils|ansible_collections\.\w+\.\w+\.plugins\.module_utils|\.+module_utils)|#<<INCLUDE_ANSIBLE_MODULE_COMMON>>/m;
const INLINE_ARGUMENTS = '<<INCLUDE_ANSIBLE_MODULE_JSON_ARGS>>';

/** Whether a module's file is Python that imports Ansible's libraries, and so runs only through the bridge. */
export function needsAnsible(content: Buffer): boolean {
  return !isBinary(content) && USES_ANSIBLE.test(content.toString());
}

export function programModule(name: string, content: Buffer): Module {
  return defineAction({
    name,
    // As in Ansible, the program receives the check mode flag and must honour it itself.
    checkMode: true,
    open: true,
    params: {},
    async run({ others, host, checkMode, diffMode, controller }) {
      const args = new Dict(others)
        .set('_ansible_check_mode', checkMode)
        .set('_ansible_diff', diffMode)
        .set('_ansible_no_log', controller.noLog)
        .set('_ansible_verbosity', controller.verbosity)
        .set('_ansible_module_name', name);
      const { program, file } = isBinary(content) ? { program: content, file: toJson(args) } : asScript(content, args);
      const interpreter = isBinary(content) ? [] : await interpreterOf(name, program, controller);
      const words = [name, String(Buffer.byteLength(file)), String(program.length), ...interpreter];
      const stdin = Buffer.concat([Buffer.from(file), program]);
      return resultOf(await host.script(runProgramModuleScript, words, { stdin, ownPipes: true }));
    },
  });
}

function isBinary(content: Buffer): boolean {
  return content.subarray(0, 1024).includes(0);
}

function asScript(content: Buffer, args: Dict): { program: Buffer; file: string } {
  // Latin-1 keeps every byte. The JSON is ASCII.
  const text = content.toString('latin1');
  const wantsJson = text.includes('WANT_JSON') || text.includes(INLINE_ARGUMENTS);
  const pairs = Array.from(args, ([key, value]) => `${toText(key)}=${quoteShellWord(toText(value))} `);
  const program = Buffer.from(
    text.replaceAll(INLINE_ARGUMENTS, () => toJson(args)),
    'latin1',
  );
  return { program, file: wantsJson ? toJson(args) : pairs.join('') };
}

/** `ansible_ruby_interpreter` overrides `#!/usr/bin/ruby`, and likewise for each language. */
async function interpreterOf(name: string, program: Buffer, controller: Controller): Promise<string[]> {
  const start = program.toString('utf8', 0, 256);
  const [path, ...flags] =
    /^#!(.*\S)[ \t]*\n/
      .exec(start)?.[1]
      ?.trim()
      .split(/[ \t]+/) ?? [];
  if (path === undefined) {
    throw new ModuleError(
      'module-format',
      `The module '${name}' does not start with a #! line that names its interpreter.`,
      {
        hint: 'Save it as plain UTF-8 with LF line endings, and no byte order mark.',
      },
    );
  }
  const chosen = await controller.variable(`ansible_${basename(path)}_interpreter`);
  if (typeof chosen === 'string' && !chosen.startsWith('auto')) return [...chosen.split(' '), ...flags];
  // Modules name this path by convention, and few hosts have it.
  return [path === '/usr/bin/python' ? 'python3' : path, ...flags];
}

/** Lines before and after the JSON, such as a banner, are ignored. */
function resultOf({ rc, stdout, stderr }: CommandResult): ModuleResult {
  try {
    const result = parseJson(/^[ \t]*\{[\s\S]*\}(?=\s*$)/m.exec(stdout)?.[0] ?? '');
    if (result instanceof Dict) return Object.fromEntries(Array.from(result, ([key, value]) => [toText(key), value]));
  } catch (error) {
    if (!(error instanceof ValueError)) throw error;
  }
  throw new ModuleError('module-output', `The module printed no JSON object. ${stderr}`.trim(), {
    result: { rc, module_stdout: stdout, module_stderr: stderr },
  });
}
