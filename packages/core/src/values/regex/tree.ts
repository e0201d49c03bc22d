// The source of a RegExp, as `translate` writes it, read back as a tree.
import { Scanner } from '../../text/index.js';

export type Node =
  /** One character, an anchor or a lookbehind, which RegExp matches as Python does. */
  | { readonly kind: 'atom'; readonly source: string; readonly isEmpty: boolean }
  | { readonly kind: 'choice'; readonly branches: readonly (readonly Node[])[] }
  | { readonly kind: 'group'; readonly name: string; readonly body: Node }
  | { readonly kind: 'lookahead'; readonly isNegated: boolean; readonly body: Node }
  | { readonly kind: 'reference'; readonly name: string }
  | Repeat;

export interface Repeat {
  readonly kind: 'repeat';
  readonly body: Node;
  readonly least: number;
  readonly most: number;
  readonly isLazy: boolean;
}

const CHARACTER = /\[(?:\\.|[^\]\\])*\]|\\[pPu]\{[^}]*\}|\\?./suy;

export function parseSource(source: string): Node {
  const scanner = new Scanner(source);

  function readChoice(): Node {
    const branches: Node[][] = [[]];
    while (!scanner.atEnd && !scanner.accept(')')) {
      if (scanner.accept('|')) branches.push([]);
      else branches.at(-1)?.push(withQuantifier(readAtom()));
    }
    return { kind: 'choice', branches };
  }

  function readAtom(): Node {
    const start = scanner.offset;
    const opening = scanner.match(/\(\?(?:[:=!]|<[=!]|<\w+>)/y)?.slice(2);
    if (opening === undefined) {
      const name = scanner.match(/\\k<\w+>/y)?.slice(3, -1);
      const atom = name === undefined ? (scanner.match(CHARACTER) ?? '') : '';
      return name === undefined
        ? { kind: 'atom', source: atom, isEmpty: /^[$^]$/.test(atom) }
        : { kind: 'reference', name };
    }
    const body = readChoice();
    if (opening === ':') return body;
    if (opening.length === 1) return { kind: 'lookahead', isNegated: opening === '!', body };
    if (opening.endsWith('>')) return { kind: 'group', name: opening.slice(1, -1), body };
    return { kind: 'atom', source: source.slice(start, scanner.offset), isEmpty: true };
  }

  function withQuantifier(body: Node): Node {
    const quantifier = scanner.match(/[*+?]|\{[\d,]+\}/y);
    if (quantifier === undefined) return body;
    const [least = '', most = least] = (
      { '*': '0,', '+': '1,', '?': '0,1' }[quantifier] ?? quantifier.slice(1, -1)
    ).split(',');
    return { kind: 'repeat', body, least: Number(least), most: Number(most || Infinity), isLazy: scanner.accept('?') };
  }

  return readChoice();
}

/**
 * Whether RegExp could match differently from Python. RegExp clears a repeat's groups before each iteration, rejects an
 * iteration that matches nothing, and lets a reference to an unset group match empty text.
 */
export function needsPythonRules(root: Node): boolean {
  const certain = certainGroups(root);
  return nodesIn(root).some((node) => {
    if (node.kind === 'reference') return !node.name.startsWith('atomic') && !certain.includes(node.name);
    if (node.kind !== 'repeat') return false;
    const kept = certainGroups(node.body);
    return (
      canBeEmpty(node.body) || nodesIn(node.body).some((inner) => inner.kind === 'group' && !kept.includes(inner.name))
    );
  });
}

function nodesIn(node: Node): Node[] {
  const children = node.kind === 'choice' ? node.branches.flat() : 'body' in node ? [node.body] : [];
  return [node, ...children.flatMap(nodesIn)];
}

/** The groups that take part in every match of the node. */
function certainGroups(node: Node): string[] {
  if (node.kind === 'choice') return node.branches.length === 1 ? node.branches.flat().flatMap(certainGroups) : [];
  if (node.kind === 'group') return [node.name, ...certainGroups(node.body)];
  const isEntered = (node.kind === 'repeat' && node.least > 0) || (node.kind === 'lookahead' && !node.isNegated);
  return isEntered ? certainGroups(node.body) : [];
}

function canBeEmpty(node: Node): boolean {
  if (node.kind === 'atom') return node.isEmpty;
  if (node.kind === 'choice') return node.branches.some((branch) => branch.every(canBeEmpty));
  if (node.kind === 'repeat') return node.least === 0 || canBeEmpty(node.body);
  return node.kind !== 'group' || canBeEmpty(node.body);
}
