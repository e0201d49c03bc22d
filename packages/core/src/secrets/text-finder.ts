/** A longer string is searched for in pieces, which bounds the work at each offset of a text. */
const PIECE = 256;
/** How many characters the quick check at each offset reads. Shorter strings are not added. */
const PROBE = 4;

/** A node of a radix tree. `label` is the text between its parent and itself. */
interface Node<Tag> {
  label: string;
  tag: Tag | undefined;
  children: Map<number, Node<Tag>> | undefined;
}

/** Finds any of many strings, in time that grows with the text and not with their number. */
export class TextFinder<Tag> {
  readonly #root: Node<Tag> = { label: '', tag: undefined, children: undefined };
  #starts: Uint8Array | undefined;

  /** `choose` picks the tag of a string that is added twice. */
  constructor(private readonly choose: (earlier: Tag, later: Tag) => Tag) {}

  add(sought: string, tag: Tag): void {
    if (sought.length < PROBE) return;
    // The pieces overlap, so that their matches join up.
    for (let at = 0; at + PIECE < sought.length; at += PIECE - 1) this.#insert(sought.slice(at, at + PIECE), tag);
    this.#insert(sought.slice(-PIECE), tag);
  }

  /** Calls `found` for every match, in the order of their starts. */
  find(text: string, found: (from: number, to: number, tag: Tag) => void): void {
    const starts = this.#starts;
    if (starts === undefined) return;
    for (let from = 0; from + PROBE <= text.length; from++) {
      if (starts[hashAt(text, from)] === 0) continue;
      let to = from;
      let node = this.#root.children?.get(text.charCodeAt(to));
      while (node !== undefined && text.startsWith(node.label, to)) {
        to += node.label.length;
        if (node.tag !== undefined) found(from, to, node.tag);
        node = node.children?.get(text.charCodeAt(to));
      }
    }
  }

  /**
   * The offset from which the rest of the text is a prefix of one of the strings, or the text's length if there is
   * none.
   */
  openStart(text: string): number {
    for (let from = Math.max(0, text.length - PIECE); from < text.length; from++)
      if (this.#continues(text.slice(from))) return from;
    return text.length;
  }

  #continues(start: string): boolean {
    let rest = start;
    let node = this.#root.children?.get(rest.charCodeAt(0));
    while (node !== undefined && rest.length > node.label.length && rest.startsWith(node.label)) {
      rest = rest.slice(node.label.length);
      node = node.children?.get(rest.charCodeAt(0));
    }
    return node?.label.startsWith(rest) === true && (rest !== node.label || node.children !== undefined);
  }

  #insert(sought: string, tag: Tag): void {
    this.#starts ??= new Uint8Array(1 << 16);
    this.#starts[hashAt(sought, 0)] = 1;
    let node = this.#root;
    for (let at = 0; at < sought.length; at += node.label.length) node = childFor(node, sought.slice(at));
    node.tag = node.tag === undefined ? tag : this.choose(node.tag, tag);
  }
}

/** The child whose label is a prefix of `rest`. It is made, or split from a longer one, if there is none. */
function childFor<Tag>(parent: Node<Tag>, rest: string): Node<Tag> {
  parent.children ??= new Map();
  const child = parent.children.get(rest.charCodeAt(0)) ?? { label: rest, tag: undefined, children: undefined };
  parent.children.set(rest.charCodeAt(0), child);
  if (rest.startsWith(child.label)) return child;
  let shared = 1;
  while (child.label[shared] === rest[shared]) shared++;
  const lower = { ...child, label: child.label.slice(shared) };
  const children = new Map([[lower.label.charCodeAt(0), lower]]);
  return Object.assign(child, { label: rest.slice(0, shared), tag: undefined, children });
}

function hashAt(text: string, at: number): number {
  let hash = 0;
  for (let next = at; next < at + PROBE; next++) hash = Math.imul(hash, 41) + text.charCodeAt(next);
  return hash & 0xffff;
}
