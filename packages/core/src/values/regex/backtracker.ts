import type { Found } from './match.js';
import { type Node, parseSource, type Repeat } from './tree.js';

type Groups = Readonly<Record<string, string | undefined>>;

type Step =
  | Node
  | { readonly kind: 'end of group'; readonly name: string; readonly start: number }
  /** `lastStart` is where the last optional pass began. One that matched nothing ends the repeat. */
  | { readonly kind: 'end of pass'; readonly repeat: Repeat; readonly count: number; readonly lastStart: number };

/** What is left to match, as a linked list, so that each saved state shares it. */
type Rest = { readonly step: Step; readonly next: Rest } | undefined;

interface State {
  readonly rest: Rest;
  readonly at: number;
  readonly groups: Groups;
}

/** Replaces a RegExp for patterns that `needsPythonRules`. It is many times slower. */
export class Backtracker {
  lastIndex = 0;
  readonly #root: Node;
  readonly #atoms = new Map<string, RegExp>();

  constructor(private readonly native: RegExp) {
    this.#root = parseSource(native.source);
  }

  exec(text: string): Found | null {
    for (let index = this.lastIndex; index <= text.length; index += (text.codePointAt(index) ?? 0) > 0xffff ? 2 : 1) {
      const end = this.#run(text, { rest: { step: this.#root, next: undefined }, at: index, groups: {} });
      if (end !== undefined) return { 0: text.slice(index, end.at), index, groups: end.groups };
      if (this.native.sticky) break;
    }
    return null;
  }

  #run(text: string, start: State): State | undefined {
    const saved = [start];
    for (let state = saved.pop(); state !== undefined; state = saved.pop()) {
      if (state.rest === undefined) return state;
      saved.push(...this.#successors(text, state.rest.step, { ...state, rest: state.rest.next }).reverse());
    }
    return undefined;
  }

  /** The states that may follow a step, the preferred one first. */
  #successors(text: string, step: Step, state: State): State[] {
    const { at, groups } = state;
    switch (step.kind) {
      case 'atom':
        return this.#matchAtom(step.source, text, state);
      case 'reference': {
        const captured = groups[step.name];
        if (captured === undefined) return [];
        const [wanted, found] = [captured, text.slice(at, at + captured.length)].map((part) =>
          this.native.ignoreCase ? part.toLowerCase() : part,
        );
        return wanted === found ? [{ ...state, at: at + captured.length }] : [];
      }
      case 'choice':
        return step.branches.map((branch) => before(branch, state));
      case 'group':
        return [before([step.body, { kind: 'end of group', name: step.name, start: at }], state)];
      case 'end of group':
        return [{ ...state, groups: { ...groups, [step.name]: text.slice(step.start, at) } }];
      case 'lookahead': {
        const end = this.#run(text, before([step.body], { ...state, rest: undefined }));
        return (end === undefined) === step.isNegated ? [{ ...state, groups: end?.groups ?? groups }] : [];
      }
      case 'repeat':
        return afterPass(step, 0, -1, state);
      case 'end of pass':
        return afterPass(step.repeat, step.count, step.lastStart, state);
    }
  }

  #matchAtom(source: string, text: string, state: State): State[] {
    const atom = this.#atoms.get(source) ?? new RegExp(source, this.native.ignoreCase ? 'iuy' : 'uy');
    this.#atoms.set(source, atom);
    atom.lastIndex = state.at;
    const found = atom.exec(text);
    if (found === null) return [];
    const captured = Object.entries(found.groups ?? {}).filter(([, value]) => value !== undefined);
    return [
      {
        ...state,
        at: atom.lastIndex,
        groups: captured.length === 0 ? state.groups : { ...state.groups, ...Object.fromEntries(captured) },
      },
    ];
  }
}

function afterPass(repeat: Repeat, count: number, lastStart: number, state: State): State[] {
  const again = (start: number): State =>
    before([repeat.body, { kind: 'end of pass', repeat, count: count + 1, lastStart: start }], state);
  if (count < repeat.least) return [again(lastStart)];
  if (count >= repeat.most || state.at === lastStart) return [state];
  return repeat.isLazy ? [state, again(state.at)] : [again(state.at), state];
}

function before(steps: readonly Step[], state: State): State {
  return { ...state, rest: steps.reduceRight<Rest>((next, step) => ({ step, next }), state.rest) };
}
