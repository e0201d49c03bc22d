import { TemplateError } from '../../errors/index.js';
import { Undefined, type Value } from '../../values/index.js';
import { Attributes, Callable } from '../python/objects.js';
import { TemplateSyntaxError } from '../syntax/dialect.js';
import type { Node } from '../syntax/tree.js';
import type { Program, Unit } from './compiler.js';
import type { Evaluation } from './evaluation.js';
import { type Execute, Frame, type FrameOptions } from './frame.js';
import { capture } from './macros.js';
import type { Output } from './output.js';

export interface Block {
  readonly required: boolean;
  readonly execute: Execute;
}

export interface LoadedTemplate {
  readonly program: Program;
  readonly evaluation: Evaluation;
}

/** A template together with those it extends. */
export interface InheritanceChain {
  /** Each block's versions, the most derived first. */
  readonly blocks: Map<string, (Block & { readonly evaluation: Evaluation })[]>;
  /** The parent template, once `extends` has run. */
  base?: LoadedTemplate | undefined;
  /** Holds what has been assigned at the top level, which blocks can see. */
  top?: Frame;
}

/** Runs a template and then each one that it extends, and returns its top-level frame. */
export function renderPage(program: Program, setting: FrameOptions, parent: Frame | undefined, output: Output): Frame {
  const page: InheritanceChain = { blocks: new Map() };
  const run = ({ program: { blocks, execute }, evaluation }: LoadedTemplate, outer: Frame | undefined): Frame => {
    const frame = new Frame({ ...setting, evaluation, page }, outer);
    [page.base, page.top] = [undefined, frame];
    for (const [name, block] of blocks)
      page.blocks.set(name, [...(page.blocks.get(name) ?? []), { ...block, evaluation }]);
    if (blocks.size > 0) frame.locals.set('self', selfOf(page, frame));
    evaluation.guard(() => execute(frame, output));
    return frame;
  };
  const extend = (frame: Frame): Frame => {
    if (page.base === undefined) return frame;
    output.muted = false;
    return extend(run(page.base, frame));
  };
  return extend(run({ program, evaluation: setting.evaluation }, parent));
}

function selfOf(page: InheritanceChain, frame: Frame): Value {
  return new Attributes(
    'TemplateReference',
    new Map(Array.from(page.blocks.keys(), (name) => [name, reference(name, 0, frame)])),
  );
}

export function compileBlock({ name, scoped, required, body, offset }: Node<'block'>, unit: Unit): Execute {
  const execute = unit.with({ inLoop: false }).body(body);
  if (unit.traits.blocks?.has(name)) throw new TemplateSyntaxError(`the block '${name}' is defined twice`, offset);
  unit.traits.blocks?.set(name, { required, execute });
  return (frame, output) => {
    const { page } = frame.setting;
    frame.evaluation.offset = offset;
    return page?.base ? undefined : runBlock(name, 0, scoped ? frame : (page?.top ?? frame), output);
  };
}

function runBlock(name: string, level: number, outer: Frame, output: Output): undefined {
  const versions = outer.setting.page?.blocks.get(name) ?? [];
  const block = versions[level];
  if (block === undefined || block.required) {
    throw new TemplateError('block-required', `The required block '${name}' is not given.`);
  }
  const frame = new Frame({ ...outer.setting, evaluation: block.evaluation }, outer);
  const inherited = level + 1 < versions.length ? reference(name, level + 1, outer) : undefined;
  frame.locals.set('super', inherited ?? new Undefined(`there is no parent block called '${name}'`));
  block.evaluation.guard(() => block.execute(frame, output));
  return undefined;
}

function reference(name: string, level: number, outer: Frame): Callable {
  return new Callable(() => capture((_, output) => runBlock(name, level, outer, output), outer));
}
