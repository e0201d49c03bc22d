import { type Alias, isAlias, isMap, isScalar, type ParsedNode, Scalar, type YAMLMap, type YAMLSeq } from 'yaml';
import { checkLimit, ParseError, Position, type Source, ValueError } from '../../errors/index.js';
import { Dict, type Raw, repr, type Value } from '../../values/index.js';
import { NO_BREAK_SPACE_HINT, QUOTE_TEMPLATE_HINT } from './documents.js';
import { type Placement, place, placementOf } from './positions.js';
import { resolvePlain, resolveTagged } from './scalars.js';

/** How to convert a document's strings and tags. It differs between project files and untrusted data. */
export interface YamlHandlers {
  text(text: string, position: Position): Raw;
  vault(ciphertext: string, position: Position): Raw;
  duplicateKey(message: string, position: Position): void;
  /** Called for valid YAML that is unlikely to mean what its author meant. */
  suspect(message: string, position: Position): void;
}

const SIZE_OF_A_VALUE = 16;
const COLLECTION_TAGS = /^(?:!unsafe|tag:yaml\.org,2002:(?:map|seq|set|omap|pairs|python\/dict))$/;

/** Turns one document's syntax tree into values. */
export class Builder {
  readonly #anchors = new Map<string, { readonly value: Raw; readonly size: number }>();
  /** The approximate size of the document so far, in characters, with aliases expanded. */
  #size = 0;

  constructor(
    private readonly source: Source,
    private readonly meaning: YamlHandlers,
  ) {}

  /** Under `literal`, strings are never templates. That applies to keys, and to everything beneath `!unsafe`. */
  build(node: ParsedNode | null, literal = false): Raw {
    if (node === null) return null;
    if (isAlias(node)) return this.#aliased(node);
    const before = this.#size;
    this.#size += isScalar(node) ? Math.max(SIZE_OF_A_VALUE, node.source.length) : SIZE_OF_A_VALUE;
    const value = this.#node(node, literal || node.tag === '!unsafe');
    if (node.anchor !== undefined) this.#anchors.set(node.anchor, { value, size: this.#size - before });
    return value;
  }

  /** An alias is cheap here, but later code that walks the value visits each copy, so the expanded size is limited. */
  #aliased(node: Alias.Parsed): Raw {
    const anchor = this.#anchors.get(node.source);
    if (anchor === undefined) throw this.#error(node, `No complete anchor &${node.source} comes before this alias.`);
    this.#size += anchor.size;
    checkLimit('alias expansion', this.#size, 'With its aliases written out, the YAML', {
      position: new Position(this.source, node.range[0]),
    });
    return anchor.value;
  }

  #node(node: Scalar.Parsed | YAMLMap.Parsed | YAMLSeq.Parsed, literal: boolean): Raw {
    if (isScalar(node)) return this.#scalar(node, literal);
    if (node.tag !== undefined && !COLLECTION_TAGS.test(node.tag)) throw this.#unknownTag(node);
    const kind = node.tag?.replace('tag:yaml.org,2002:', '');
    if (isMap(node)) return kind === 'set' ? this.#mapping(node, literal).keys() : this.#mapping(node, literal);
    return kind === 'omap' || kind === 'pairs' ? this.#pairs(node, literal) : this.#sequence(node, literal);
  }

  #pairs(node: YAMLSeq.Parsed, literal: boolean): Raw[] {
    return this.#sequence(node, literal).flatMap((entry): Raw[] => {
      if (entry instanceof Dict && entry.size === 1) return [...entry];
      throw this.#error(node, 'Invalid YAML: each entry of !!omap or !!pairs must be one key with its value.');
    });
  }

  #scalar(node: Scalar.Parsed, literal: boolean): Raw {
    const position = new Position(this.source, node.range[0]);
    const text = this.#textOf(node);
    if (node.tag === '!vault' || node.tag === '!vault-encrypted') return this.meaning.vault(text, position);
    if (node.type === Scalar.PLAIN && /^(?:[\w.-]+:|-)\u00a0/.test(text))
      this.meaning.suspect(NO_BREAK_SPACE_HINT, position);
    const value = this.#resolve(node, text);
    return typeof value === 'string' && !literal ? this.meaning.text(value, position) : value;
  }

  /** The library gives a final newline to a block scalar that ends a file without one; PyYAML does not. */
  #textOf({ source: text, type, range }: Scalar.Parsed): string {
    const isBlock = type === Scalar.BLOCK_LITERAL || type === Scalar.BLOCK_FOLDED;
    const isCut = isBlock && range[1] === this.source.text.length && !/\n *$/.test(this.source.text);
    return isCut ? text.replace(/\n$/, '') : text;
  }

  #resolve(node: Scalar.Parsed, text: string): Value {
    try {
      if (node.tag === '!unsafe') return resolvePlain(text);
      if (node.tag === undefined || node.tag === '!') return node.type === Scalar.PLAIN ? resolvePlain(text) : text;
      const value = resolveTagged(node.tag, text);
      if (value === undefined) throw this.#unknownTag(node);
      return value;
    } catch (error) {
      throw error instanceof ValueError ? this.#error(node, error.message, error.hint) : error;
    }
  }

  #sequence(node: YAMLSeq.Parsed, literal: boolean): Raw[] {
    const items = node.items.map((item) => this.build(item, literal));
    const members: Placement['members'] = new Dict(node.items.map(({ range }, index) => [index, [range[0], range[0]]]));
    place(items, { source: this.source, offset: node.range[0], members });
    return items;
  }

  #mapping(node: YAMLMap.Parsed, literal: boolean): Dict<Raw> {
    const own = new Dict<Raw>();
    const members: Placement['members'] = new Dict();
    const merged: Dict<Raw>[] = [];
    for (const { key: keyNode, value: valueNode } of node.items) {
      if (isScalar(keyNode) && keyNode.type === Scalar.PLAIN && keyNode.source === '<<') {
        merged.push(...this.#mergedMappings(keyNode, this.build(valueNode, literal)));
        continue;
      }
      const key = this.#key(keyNode, node);
      if (own.has(key)) {
        const message = `The key ${this.source.secret ? 'here' : repr(key)} is given twice; the last value is used.`;
        this.meaning.duplicateKey(message, new Position(this.source, keyNode.range[0]));
      }
      own.set(key, this.build(valueNode, literal));
      members.set(key, [keyNode.range[0], (valueNode ?? keyNode).range[0]]);
    }
    const inherited = merged.flatMap((mapping) => [...(placementOf(mapping)?.members ?? [])]);
    const mapping = merged.length === 0 ? own : new Dict([...merged, own].flatMap((part) => [...part]));
    place(mapping, {
      source: this.source,
      offset: node.range[0],
      members: merged.length === 0 ? members : new Dict([...inherited, ...members]),
    });
    return mapping;
  }

  /** In the order of application: of a list, the first mapping wins, so it comes last. */
  #mergedMappings(key: ParsedNode, value: Raw): Dict<Raw>[] {
    return (Array.isArray(value) ? value.toReversed() : [value]).map((mapping) => {
      if (mapping instanceof Dict) return mapping;
      throw this.#error(key, "'<<' takes a mapping or a list of mappings.");
    });
  }

  #key(node: ParsedNode, parent: YAMLMap.Parsed): Value {
    if (isScalar(node) || isAlias(node)) {
      const key = this.build(node, true);
      if (!(key instanceof Dict) && !Array.isArray(key)) return key as Value;
    }
    const hint = this.source.text.startsWith('{{', parent.range[0]) ? QUOTE_TEMPLATE_HINT : undefined;
    throw this.#error(parent, 'Invalid YAML: a key cannot be a mapping or a list.', hint);
  }

  #unknownTag(node: ParsedNode): ParseError {
    const hint = "Ansible's tags are !vault and !unsafe. Put quotes around a value that starts with '!'.";
    return this.#error(node, `Invalid YAML: the tag '${node.tag}' is unknown here.`, hint);
  }

  #error(node: ParsedNode, message: string, hint?: string): ParseError {
    return new ParseError('yaml-syntax', message, { position: new Position(this.source, node.range[0]), hint });
  }
}
