import { dirname } from 'node:path';
import { type Position, TemplateError } from '../errors/index.js';
import { type Expression, type Raw, Template, toText, typeName, Undefined, type Value } from '../values/index.js';
import { builtinPlugins } from './builtins.js';
import { NO_KEYWORDS } from './call.js';
import { complete } from './eval/attempts.js';
import { evaluateExpression, isTemplate } from './eval/bare-expressions.js';
import { Compiler } from './eval/compiler.js';
import { renderTemplateFile } from './eval/files.js';
import { finish } from './eval/finish.js';
import { isRange } from './eval/globals.js';
import { isPlain } from './eval/lazy.js';
import { conditionHolds } from './eval/legacy.js';
import { LegacyRules } from './eval/legacy-rules.js';
import { type Marks, withMarkers } from './eval/markers.js';
import { type Inspector, printed } from './eval/output.js';
import { Render } from './eval/render.js';
import { lookupNamed } from './lookups/invoke.js';
import type { Plugins } from './plugins.js';
import { listItems } from './python/sequences.js';
import type { RenderContext, Templar, TemplateEnvironment } from './templar.js';

export function createTemplar(environment: TemplateEnvironment, plugins: Plugins = builtinPlugins()): Templar {
  const extensions = toText(environment.setting('DEFAULT_JINJA2_EXTENSIONS') ?? '').match(/(?<=jinja2\.ext\.)\w+/g);
  const compiler = new Compiler(plugins, extensions ?? []);
  const everDecrypted = new Set<string>();
  const newRender = (context: RenderContext): Render => new Render(environment, compiler, context, everDecrypted);

  function run<T>(context: RenderContext, position: Position | undefined, attempt: (render: Render) => T): Promise<T> {
    const render = newRender(context);
    return complete(render, position, () => attempt(render));
  }

  return {
    async render(raw, context, options) {
      if (isPlain(raw, { remember: true })) return raw as Value;
      const render = newRender(context);
      return resultOf(render, positionOf(raw), options?.markErrors ? 'every fault' : undefined, (inspect) =>
        resolveWhole(render, raw, inspect),
      );
    },
    evaluate(expression, context, options) {
      const render = newRender(context);
      return resultOf(render, expression.position, options?.markErrors ? 'undefined values' : undefined, () =>
        evaluateExpression(render, expression),
      );
    },
    test: (condition, context) => run(context, condition.position, (render) => testCondition(render, condition)),
    renderFile: (path, context, options = {}) =>
      run(besideTemplate(path, context), undefined, (render) =>
        render.noteResult(printed(renderTemplateFile(render, path, context.scope, options))),
      ),
    loopItems: (terms, lookup, context) =>
      run(context, positionOf(terms), (render) => loopItems(render, terms, lookup)),
    lookupNames: () => plugins.lookups.names(),
  };
}

/** The lookups of a task's template also search its folder, after all others (`lookups/beside-a-template`). */
function besideTemplate(path: string, context: RenderContext): RenderContext {
  const { searchPath } = context;
  return { ...context, searchPath: [...searchPath, dirname(path), ...searchPath.slice(-1)] };
}

function positionOf(raw: Raw): Position | undefined {
  return raw instanceof Template ? raw.position : undefined;
}

function resolveWhole(render: Render, raw: Raw, inspect: Inspector | undefined): Value {
  const { scope } = render.context;
  return raw instanceof Template ? render.runTemplate(raw, scope, inspect) : render.resolve(raw, scope);
}

/** Error markers are the last resort, so that the legacy rules are tried first. */
async function resultOf(
  render: Render,
  position: Position | undefined,
  marks: Marks | undefined,
  compute: (inspect?: Inspector) => Value,
): Promise<Value> {
  try {
    return await complete(render, position, () => finishResult(render, compute(), position));
  } catch (fault) {
    if (marks === undefined || !(fault instanceof TemplateError)) throw fault;
    render.legacyRules = new LegacyRules();
    render.rewind();
    const warn = (message: string): void => render.environment.warn(message, position);
    return complete(render, position, () => render.noteResult(withMarkers(compute, marks, warn)));
  }
}

function finishResult(render: Render, value: Value, position: Position | undefined): Value {
  if (isRange(value)) {
    render.environment.warn('A range is used as a list, which Ansible 2.19 and later refuse. Add | list.', position);
  }
  return render.noteResult(finish(value));
}

function testCondition(render: Render, condition: Expression): boolean {
  const warn = (message: string): void => render.environment.warn(message, condition.position);
  if (condition.text.trim() === '') {
    warn('The condition is empty, which Ansible 2.19 and later refuse. It counts as true.');
    return true;
  }
  const value = evaluateExpression(render, condition);
  if (isTemplate(condition.text)) warn('A condition should not have {{ }} in it.');
  return conditionHolds(value, warn);
}

function loopItems(render: Render, raw: Raw, lookup: string | undefined): Value[] {
  const position = positionOf(raw);
  const terms = render.resolve(raw, render.context.scope);
  if (terms instanceof Undefined) throw terms.toError();
  const items = finishResult(
    render,
    lookup === undefined ? terms : runLookup(render, lookup, terms, position),
    position,
  );
  if (Array.isArray(items)) return items;
  throw new TemplateError('loop-not-list', `The \`loop\` value must resolve to a 'list', not '${typeName(items)}'.`, {
    hint: 'Give a list, or a template whose result is one. For a dictionary, add | dict2items.',
  });
}

function runLookup(render: Render, name: string, terms: Value, position: Position | undefined): Value {
  const evaluation = render.evaluation(render.context.scope, () => position);
  evaluation.drivesLoop = true;
  const lookup = lookupNamed(name, evaluation);
  return evaluation.guard(() => lookup.run(listItems(terms) ?? [terms], NO_KEYWORDS, evaluation));
}
