/** The output streams, and their capabilities. */
export interface Output {
  out(text: string): void;
  err(text: string): void;
  readonly columns: number;
  readonly hasColor: boolean;
  /** If true, control characters in a host's text are escaped, since a terminal would interpret them. */
  readonly isTerminal: boolean;
}

export type Tone =
  | 'ok'
  | 'changed'
  | 'skip'
  | 'included'
  | 'error'
  | 'unreachable'
  | 'warn'
  | 'debug'
  | 'verbose'
  | 'diffAdd'
  | 'diffRemove'
  | 'diffLines';

export type Palette = Readonly<Record<`${Tone}Color`, string>>;

const HUES = ['black', 'red', 'green', 'yellow', 'blue', 'purple', 'cyan', 'gray'];
const SYNONYMS = new Map([
  ['dark gray', 'bright black'],
  ['white', 'bright gray'],
  ['bright gray', 'gray'],
]);
const MIN_BANNER_WIDTH = 79;

/** Writes lines and banners in Ansible's colours. */
export class Screen {
  constructor(
    private readonly output: Output,
    private readonly palette: Palette,
  ) {}

  line(text: string, tone?: Tone): void {
    this.painted(this.paint(text, tone));
  }

  errorLine(text: string, tone?: Tone): void {
    this.output.err(`${this.paint(text, tone)}\n`);
  }

  /** For text whose parts have each been through `paint`. */
  painted(text: string): void {
    this.output.out(text.endsWith('\n') ? text : `${text}\n`);
  }

  /** Writes text that is already safe for a terminal, without adding a newline. */
  raw(text: string): void {
    this.output.out(text);
  }

  /** As `raw`, on the error stream. */
  rawError(text: string): void {
    this.output.err(text);
  }

  banner(title: string): void {
    this.line(`\n${this.padded(title, '*')}`);
  }

  padded(title: string, filler: string): string {
    const width = Math.max(MIN_BANNER_WIDTH, this.output.columns - 1);
    return `${title} ${filler.repeat(Math.max(3, width - displayWidth(title)))}`;
  }

  get columns(): number {
    return this.output.columns;
  }

  paint(text: string, tone?: Tone): string {
    // As in Ansible, a byte that is not UTF-8 is shown as a question mark.
    const whole = text.replace(/\p{Cs}/gu, '?');
    const safe = this.output.isTerminal ? withVisibleControls(whole) : whole;
    if (tone === undefined || !this.output.hasColor) return safe;
    const code = colorCode(this.palette[`${tone}Color`]);
    return safe.replace(/[^\n]+/g, (line) => `\x1b[${code}m${line}\x1b[0m`);
  }
}

/** The columns that text takes: none for a control or combining character, two for most of East Asia's and for emoji. */
export function displayWidth(text: string): number {
  return [
    ...text.replace(/[\p{Cc}\p{Mn}]/gu, '').replace(/[\p{sc=Han}\p{sc=Hira}\p{sc=Kana}\p{sc=Hang}\p{EPres}]/gu, '..'),
  ].length;
}

export function withVisibleControls(text: string): string {
  const visible = (control: string): string => `\\x${control.charCodeAt(0).toString(16).padStart(2, '0')}`;
  return text.replace(/\r\n/g, '\n').replace(/(?![\n\t])\p{Cc}/gu, visible);
}

/** Ansible's names: a hue, `bright` and a hue, `color200`, `rgb510` or `gray12`. */
function colorCode(written: string): string {
  const [, kind, digits = ''] = /^(color|rgb|gray)(\d+)$/.exec(written) ?? [];
  if (kind !== undefined)
    return `38;5;${kind === 'rgb' ? 16 + Number.parseInt(digits, 6) : Number(digits) + (kind === 'gray' ? 232 : 0)}`;
  const name = (SYNONYMS.get(written) ?? written).replace('magenta', 'purple');
  const hue = HUES.indexOf(name.replace('bright ', ''));
  return hue === -1 ? '0' : `${name.startsWith('bright ') ? 1 : 0};${30 + hue}`;
}
