import type { Value, Vaulted } from '../../values/index.js';
import type { Plugins } from '../plugins.js';
import type { Dialect } from '../syntax/dialect.js';
import { parseExpression, parseTemplate } from '../syntax/parse.js';
import type { Body, Expr } from '../syntax/tree.js';
import type { Evaluation } from './evaluation.js';
import { compileExpression } from './expressions.js';
import { type Compute, type Execute, Frame } from './frame.js';
import { type Block, renderPage } from './inheritance.js';
import { type Inspector, Output } from './output.js';
import { compileBody } from './statements.js';
import { referredVault } from './vault-references.js';

interface Language {
  readonly plugins: Plugins;
  /** Those of Jinja's optional extensions that are switched on, such as `loopcontrols`. */
  readonly extensions: readonly string[];
}

/** The context in which a node is compiled. The parts of the compiler call each other through it. */
export class Unit {
  constructor(
    readonly language: Language,
    readonly traits: {
      readonly dialect?: Dialect;
      readonly blocks?: Map<string, Block>;
      /** Braces inside string literals are rendered, as in conditions. */
      readonly rendersStrings?: boolean;
      readonly inLoop?: boolean;
    },
  ) {}

  with(traits: Unit['traits']): Unit {
    return new Unit(this.language, { ...this.traits, ...traits });
  }

  expression(node: Expr): Compute {
    return compileExpression(node, this);
  }

  body(body: Body): Execute {
    return compileBody(body, this);
  }
}

export class Program {
  readonly blocks = new Map<string, Block>();
  readonly execute: Execute;
  /** Set if the template is a single expression, as most are. */
  readonly #lone: Compute | undefined;
  /** The `!vault` value that the template's result is, if the template is only a reference to one. */
  readonly referredVault: (result: Value, evaluation: Evaluation) => Vaulted | undefined;
  readonly #newline: string;
  readonly #finalNewlines: number;

  constructor(language: Language, text: string, fileDialect?: Dialect) {
    const { body, dialect } = parseTemplate(text, fileDialect);
    const unit = new Unit(language, { dialect, blocks: this.blocks });
    const [only] = body.length === 1 && fileDialect === undefined && !text.includes('{%') ? body : [];
    const lone = only?.kind === 'output' ? unit.expression(only.value) : undefined;
    this.#lone = lone;
    this.referredVault = (result, evaluation) =>
      only?.kind === 'output' ? referredVault(only.value, result, new Frame({ evaluation }), unit) : undefined;
    this.execute = lone ? (frame, output) => void output.print(lone(frame)) : unit.body(body);
    this.#newline = dialect.newline_sequence;
    this.#finalNewlines = finalNewlines(text);
  }

  /** Jinja drops a template's last newline. Ansible then pads the result to end in as many newlines as the template. */
  run(evaluation: Evaluation, inspect?: Inspector): Value {
    const result = this.#lone && !inspect ? this.#lone(new Frame({ evaluation })) : this.#print(evaluation, inspect);
    if (typeof result !== 'string') return result;
    return result + this.#newline.repeat(Math.max(0, this.#finalNewlines - finalNewlines(result)));
  }

  #print(evaluation: Evaluation, inspect: Inspector | undefined): Value {
    const output = new Output(inspect);
    try {
      renderPage(this, { evaluation }, undefined, output);
    } catch (error) {
      if (inspect?.fault === undefined) throw error;
      output.write(inspect.fault(error));
    }
    return output.result();
  }
}

function finalNewlines(text: string): number {
  let count = 0;
  while (text[text.length - 1 - count] === '\n') count++;
  return count;
}

/** Compiles each source to closures, once. */
export class Compiler implements Language {
  readonly #templates = new Map<string, Program>();
  readonly #files = new Map<string, Program>();
  readonly #expressions = new Map<string, Compute>();

  constructor(
    readonly plugins: Plugins,
    readonly extensions: readonly string[],
  ) {}

  template(text: string): Program {
    return cached(this.#templates, text, () => new Program(this, text));
  }

  file(text: string, dialect: Dialect): Program {
    return cached(this.#files, JSON.stringify(dialect) + text, () => new Program(this, text, dialect));
  }

  expression(text: string): (evaluation: Evaluation) => Value {
    const compile = (): Compute => new Unit(this, { rendersStrings: true }).expression(parseExpression(text));
    const compute = cached(this.#expressions, text, compile);
    return (evaluation) => compute(new Frame({ evaluation }));
  }
}

function cached<T>(cache: Map<string, T>, key: string, make: () => T): T {
  let value = cache.get(key);
  if (value === undefined) {
    value = make();
    cache.set(key, value);
  }
  return value;
}
