import { type Command, type CommandResult, type Host, type HostPlan, ModuleError } from '@tsible/core/module';
import { type Call, EXIT, Refusal } from './call.js';
import { groupadd, groupdel, groupmod } from './group-tools.js';
import { chage, chpasswd } from './password-tools.js';
import { Settings } from './settings.js';
import { Tables } from './tables.js';
import { useradd } from './useradd.js';
import { userdel } from './userdel.js';
import { usermod } from './usermod.js';

interface Tool {
  /** The letters of the options that take a value. */
  readonly valued: string;
  apply(call: Call): void | Promise<void>;
}

const TOOLS: Readonly<Record<string, Tool>> = {
  useradd: { valued: 'ugGcdsefkKZ', apply: useradd },
  usermod: { valued: 'ugGcdsefp', apply: usermod },
  userdel: { valued: '', apply: userdel },
  groupadd: { valued: 'gK', apply: groupadd },
  groupmod: { valued: 'g', apply: groupmod },
  groupdel: { valued: '', apply: groupdel },
  chpasswd: { valued: '', apply: chpasswd },
  chage: { valued: 'mMW', apply: chage },
};

type ToolResult = Omit<CommandResult, 'stdoutBytes'>;

/** Records in the plan what a shadow tool would do, and returns how it would end. Its warnings are not reproduced. */
export async function planTool(host: Host, plan: HostPlan, { argv, stdin }: Command): Promise<ToolResult> {
  const [program = '', ...words] = argv;
  const tool = TOOLS[program];
  if (tool === undefined) throw new Error(`The effect of ${program} cannot be planned.`);
  const { pairs, name } = parseArguments(words, tool.valued);
  const options = new Map(pairs);
  const groups = [options.get('g'), options.get('G')].flatMap((keys) => keys?.split(',') ?? []).filter(Boolean);
  const tables = await Tables.read(host, plan, program, { uid: options.get('u'), groups });
  if (tables === undefined) return { rc: 2, notStarted: 'program', stdout: '', stderr: '' };
  const overrides = pairs.flatMap(([letter, value]) => (letter === 'K' ? value : []));
  const settings = await Settings.read(host, overrides);
  try {
    if ((await host.identity()).uid !== 0) throw new Refusal(EXIT.denied, 'Permission denied.');
    await tool.apply({ host, plan, tables, settings, name, options, stdin: typeof stdin === 'string' ? stdin : '' });
    return { rc: 0, stdout: '', stderr: '' };
  } catch (error) {
    if (!(error instanceof Refusal || isFileFault(error))) throw error;
    return {
      rc: error instanceof Refusal ? error.rc : EXIT.home,
      stdout: '',
      stderr: `${program}: ${error.message}\n`,
    };
  }
}

function isFileFault(error: unknown): error is ModuleError {
  return error instanceof ModuleError && error.code === 'file-change-failed';
}

/** The modules write each option as a word of its own, and the account's name after `--`. */
function parseArguments(words: readonly string[], valued: string): { pairs: [string, string][]; name: string } {
  const [first = '--', ...rest] = words;
  if (first === '--') return { pairs: [], name: rest[0] ?? '' };
  const letter = first.slice(1);
  const value = valued.includes(letter) ? (rest.shift() ?? '') : '';
  const { pairs, name } = parseArguments(rest, valued);
  return { pairs: [[letter, value], ...pairs], name };
}
