import { join } from 'node:path';
import { TemplateError } from '../../errors/index.js';
import { toText, Undefined, type Value } from '../../values/index.js';
import { statOf } from '../controller-files.js';
import { Attributes } from '../python/objects.js';
import { listItems } from '../python/sequences.js';
import { DEFAULT_DIALECT } from '../syntax/dialect.js';
import type { Expr, Node } from '../syntax/tree.js';
import type { Unit } from './compiler.js';
import { loadTemplate } from './files.js';
import type { Execute, Frame } from './frame.js';
import { type LoadedTemplate, renderPage } from './inheritance.js';
import { Output } from './output.js';

export function compileExtends({ template }: Node<'extends'>, unit: Unit): Execute {
  const load = compileLoad(template, unit);
  return (frame, output) => {
    const { page } = frame.setting;
    if (page === undefined || page.base)
      throw new TemplateError('extended-twice', 'A template can extend only one other.');
    page.base = load(frame, false);
    output.muted = true;
    return undefined;
  };
}

export function compileInclude({ template, ignoreMissing, withContext }: Node<'include'>, unit: Unit): Execute {
  const load = compileLoad(template, unit);
  return (frame, output) => {
    const loaded = output.muted ? undefined : load(frame, ignoreMissing);
    if (loaded !== undefined) runLoaded(loaded, withContext, frame, output);
    return undefined;
  };
}

export function compileImport(node: Node<'import' | 'from'>, unit: Unit): Execute {
  const load = compileLoad(node.template, unit);
  return (frame) => {
    const loaded = load(frame, false);
    const exported = loaded
      ? runLoaded(loaded, node.withContext, frame, new Output()).locals
      : new Map<string, Value>();
    if (node.kind === 'import') frame.locals.set(node.alias, new Attributes('TemplateModule', exported));
    for (const [name, alias] of node.kind === 'from' ? node.names : []) {
      const value = exported.get(name);
      frame.locals.set(
        alias,
        value === undefined ? new Undefined(`the imported template does not define '${name}'`) : value,
      );
    }
    return undefined;
  };
}

function runLoaded({ program, evaluation }: LoadedTemplate, withContext: boolean, frame: Frame, output: Output): Frame {
  const isolated = !withContext || frame.setting.isolated;
  return renderPage(program, { evaluation, isolated }, withContext ? frame : undefined, output);
}

/** The name may be a list, of which the first that exists is taken. */
function compileLoad(node: Expr, unit: Unit): (frame: Frame, optional: boolean) => LoadedTemplate | undefined {
  const compute = unit.expression(node);
  return (frame, optional) => {
    const value = compute(frame);
    const { evaluation } = frame;
    evaluation.offset = node.offset;
    const names = (listItems(value) ?? [value]).map(toText);
    const folders = [...evaluation.searchPath, ...evaluation.origin.folders].flatMap((root) => [
      join(root, 'templates'),
      root,
    ]);
    const path = names
      .filter((name) => !name.split('/').includes('..'))
      .flatMap((name) => folders.map((folder) => join(folder, name)))
      .find((candidate) => statOf(candidate)?.isFile());
    if (path !== undefined) return loadTemplate(evaluation, path, unit.traits.dialect ?? DEFAULT_DIALECT);
    if (optional) return undefined;
    throw new TemplateError('template-not-found', `The template '${names.join("' or '")}' was not found.`, {
      hint: `It was sought in ${[...new Set(folders)].join(', ')}. A name may not contain '..'.`,
    });
  };
}
