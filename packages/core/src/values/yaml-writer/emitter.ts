import { ValueError } from '../../errors/index.js';
import { compare } from '../compare.js';
import { Dict, Tuple, type Value } from '../value.js';
import { LineWriter } from './line-writer.js';
import { fittingStyle, LINE_BREAK, type ScalarStyle, scalarOf } from './scalar-style.js';
import { writeScalar } from './scalars.js';
import { VaultText } from './vault-text.js';

/** PyYAML's options. The defaults are those of the `to_yaml` filter. */
export interface YamlStyle {
  /** From 2 to 9. */
  readonly indent?: number | undefined;
  /** A negative width means no limit. */
  readonly width?: number | undefined;
  readonly sortKeys?: boolean | undefined;
  /** Brackets for every collection, or for none. Left out, only collections of scalars get them. */
  readonly defaultFlowStyle?: boolean | undefined;
  readonly defaultStyle?: ScalarStyle | undefined;
  /** The style of text that has several lines. */
  readonly multilineStyle?: ScalarStyle | undefined;
  readonly allowUnicode?: boolean | undefined;
  readonly explicitStart?: boolean | undefined;
  readonly explicitEnd?: boolean | undefined;
  readonly canonical?: boolean | undefined;
  readonly lineBreak?: string | undefined;
  /** Collections to write once, with an anchor, and after that as aliases. */
  readonly anchored?: readonly Value[] | undefined;
}

type Role = 'key' | 'value' | 'item';

const MAX_KEY_BYTES = 128;

/** YAML as PyYAML writes it through libyaml, which is what Ansible uses. */
export function toYaml(value: Value, style: YamlStyle = {}): string {
  const { indent = 2, width = 80, lineBreak = '\n', canonical } = style;
  const step = indent > 1 && indent < 10 ? indent : 2;
  const writer = new LineWriter(step, width < 0 ? Infinity : width > step * 2 ? width : 80, lineBreak);
  if (style.explicitStart || canonical) writer.word('---');
  if (canonical) writer.startLine();
  new Emitter(writer, style).write(value, 'item', false);
  writer.startLine();
  return writer.text + (style.explicitEnd || writer.openEnded ? `...${lineBreak}` : '');
}

/** The keys and values, or the items, in the order in which they are written. */
export function yamlMembers(value: Value, { sortKeys = true }: YamlStyle): readonly Value[] | undefined {
  if (!(value instanceof Dict)) return value instanceof Tuple ? value.items : Array.isArray(value) ? value : undefined;
  const entries = [...value];
  try {
    return (sortKeys ? entries.toSorted(([a], [b]) => compare(a, b)) : entries).flat();
  } catch (error) {
    // Keys of unlike types stay in their own order.
    if (error instanceof ValueError) return entries.flat();
    throw error;
  }
}

function isCollection(value: Value): boolean {
  return value instanceof Dict || value instanceof Tuple || Array.isArray(value);
}

class Emitter {
  readonly #written = new Set<Value>();

  constructor(
    readonly writer: LineWriter,
    readonly style: YamlStyle,
  ) {}

  write(value: Value, role: Role, inFlow: boolean): void {
    const members = yamlMembers(value, this.style);
    if (members === undefined) this.#writeScalar(value, role, inFlow);
    else if (this.#written.has(value)) this.writer.word(`*${this.#anchorOf(value)}`);
    else this.#writeCollection(value, members, role, inFlow);
  }

  #anchorOf(value: Value): string | undefined {
    const index = this.style.anchored?.indexOf(value) ?? -1;
    return index === -1 ? undefined : `id${String(index + 1).padStart(3, '0')}`;
  }

  #writeScalar(value: Value, role: Role, inFlow: boolean): void {
    const { canonical, allowUnicode = true } = this.style;
    const scalar = scalarOf(value);
    const place = { inFlow, isKey: role === 'key', allowUnicode };
    const style = fittingStyle(scalar, canonical ? '"' : this.#wantedStyle(value), place);
    if (value instanceof VaultText) this.writer.word('!vault');
    else if (canonical || scalar.tag === 'binary') this.writer.word(`!!${scalar.tag}`);
    else if (scalar.tag !== 'str' && style !== '') this.writer.word('!');
    this.writer.indented(this.writer.innerIndent, () => writeScalar(this.writer, scalar.text, style, place));
  }

  #wantedStyle(value: Value): ScalarStyle {
    if (value instanceof Uint8Array || value instanceof VaultText) return '|';
    const { defaultStyle = '', multilineStyle = defaultStyle } = this.style;
    return typeof value === 'string' && value.includes('\n') ? multilineStyle : defaultStyle;
  }

  #writeCollection(value: Value, members: readonly Value[], role: Role, inFlow: boolean): void {
    const { writer, style } = this;
    const isDict = value instanceof Dict;
    const anchor = this.#anchorOf(value);
    if (anchor !== undefined) writer.word(`&${anchor}`);
    if (anchor !== undefined) this.#written.add(value);
    if (style.canonical) writer.word(isDict ? '!!map' : '!!seq');
    const flows =
      style.defaultFlowStyle ?? members.every((member) => !isCollection(member) && !this.#wantedStyle(member));
    if (inFlow || flows || style.canonical || members.length === 0) {
      this.#writeFlow(members, isDict);
      return;
    }
    // A list under a key starts in the key's own column.
    const level = writer.indent < 0 || (!isDict && role === 'value' && !writer.inMargin);
    writer.indented(level ? Math.max(0, writer.indent) : writer.innerIndent, () => this.#writeBlock(members, isDict));
  }

  #writeBlock(members: readonly Value[], isDict: boolean): void {
    const { writer } = this;
    for (const [index, member] of members.entries()) {
      const isKey = isDict && index % 2 === 0;
      const short = isDict && this.#isShortKey(members[isKey ? index : index - 1] ?? null);
      if (!short) writer.marker(!isDict ? '-' : isKey ? '?' : ':');
      else if (isKey) writer.startLine();
      else writer.put(':');
      this.write(member, !isDict ? 'item' : isKey && short ? 'key' : 'value', false);
    }
  }

  #writeFlow(members: readonly Value[], isDict: boolean): void {
    const { writer, style } = this;
    writer.open(isDict ? '{' : '[');
    writer.indented(writer.innerIndent, () => {
      for (const [index, member] of members.entries()) {
        const isValue = isDict && index % 2 === 1;
        const short = isDict && !style.canonical && this.#isShortKey(members[isValue ? index - 1 : index] ?? null);
        if (index > 0 && (!isValue || short)) writer.put(isValue ? ':' : ',');
        if (!(isValue && short) && (style.canonical || writer.isFull)) writer.startLine();
        if (isDict && !short) writer.word(isValue ? ':' : '?');
        this.write(member, short && !isValue ? 'key' : 'item', true);
      }
    });
    if (style.canonical && members.length > 0) writer.put(',');
    if (style.canonical && members.length > 0) writer.startLine();
    writer.put(isDict ? '}' : ']');
  }

  /** Whether a key can be written without `?`. */
  #isShortKey(key: Value): boolean {
    if (key instanceof Tuple) return key.items.length === 0;
    const { text } = scalarOf(key);
    return !LINE_BREAK.test(text) && Buffer.byteLength(text) <= MAX_KEY_BYTES;
  }
}
