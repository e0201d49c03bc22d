import { ModuleError, toText, type Value } from '@tsible/core/module';

/** What a symbolic mode starts from. */
export interface ModeBase {
  readonly mode: number;
  readonly isDirectory: boolean;
  readonly umask: number;
}

export type ModeRule = (base: ModeBase) => number;

const CLAUSE = /^([ugoa]*)((?:[-+=][rwxXstugo]*)+)$/;
const CLASS_BITS: Readonly<Record<string, number>> = { u: 0o4700, g: 0o2070, o: 0o1007, a: 0o7777 };
const PERMISSION_BITS: Readonly<Record<string, number>> = { r: 0o444, w: 0o222, x: 0o111, s: 0o6000, t: 0o1000 };
const CLASS_SHIFTS: Readonly<Record<string, number>> = { u: 6, g: 3, o: 0 };

/** A number is taken as it is, and text is octal or symbolic. No mode gives `undefined`. */
export function parseMode(value: Value | undefined): ModeRule | undefined {
  if (value === undefined || value === null || value === '') return undefined;
  const text = toText(value).trim();
  const octal = /^(?:0o)?([0-7]+)$/.exec(text)?.[1];
  const bits = typeof value === 'number' ? value : octal === undefined ? undefined : Number.parseInt(octal, 8);
  if (bits === undefined) return parseSymbolic(text);
  if (bits < 0 || bits > 0o7777)
    throw new ModuleError('mode-invalid', `Invalid mode supplied, only permission info is allowed: ${text}`);
  return () => bits;
}

export function formatMode(mode: number): string {
  return `0${mode.toString(8).padStart(3, '0')}`;
}

function parseSymbolic(text: string): ModeRule {
  const actions = text.split(',').flatMap((clause) => {
    const [, classes = '', operations] = CLAUSE.exec(clause) ?? [];
    if (operations === undefined) {
      throw new ModuleError('mode-invalid', 'mode must be in octal or symbolic form', {
        hint: "Write it as '0644' or as 'u=rw,go=r'.",
        result: { details: `bad symbolic permission for mode: ${clause}` },
      });
    }
    return operations.split(/(?=[-+=])/).map((operation) => ({ classes, operation }));
  });
  return (base) => actions.reduce((mode, action) => applyAction(action, { ...base, mode }), base.mode);
}

function applyAction({ classes, operation }: { classes: string; operation: string }, base: ModeBase): number {
  const scope = [...(classes || 'a')].reduce((bits, letter) => bits | (CLASS_BITS[letter] ?? 0), 0);
  const masked = classes === '' ? base.umask : 0;
  const bits = [...operation.slice(1)].reduce((all, letter) => all | bitsOf(letter, base, masked), 0) & scope;
  if (operation.startsWith('+')) return base.mode | bits;
  return operation.startsWith('-') ? base.mode & ~bits : (base.mode & ~scope) | bits;
}

function bitsOf(letter: string, { mode, isDirectory }: ModeBase, masked: number): number {
  if (letter === 'X') return isDirectory || (mode & 0o111) !== 0 ? 0o111 : 0;
  const shift = CLASS_SHIFTS[letter];
  return shift === undefined ? (PERMISSION_BITS[letter] ?? 0) & ~masked : ((mode >> shift) & 0o7) * 0o111;
}
