import { statSync } from 'node:fs';
import { hostname } from 'node:os';
import { dirname } from 'node:path';
import { Position, type Source } from '../../errors/index.js';
import { decodeLossless } from '../../text/index.js';
import { type DateValue, type Raw, type Scope, toText, trust, type Value } from '../../values/index.js';
import { accountName, isVaultFile, readControllerFile } from '../controller-files.js';
import { clockAt } from '../python/dates.js';
import { strftime } from '../python/strftime.js';
import { DEFAULT_DIALECT, type Dialect, withOptions } from '../syntax/dialect.js';
import { withUnixNewlines } from '../syntax/parse.js';
import type { FileOptions } from '../templar.js';
import type { Evaluation } from './evaluation.js';
import type { LoadedTemplate } from './inheritance.js';
import type { Render } from './render.js';

export function renderTemplateFile(render: Render, path: string, outer: Scope, options: FileOptions): Value {
  const caller = render.evaluation(scopeFor(render, path, outer, options), () => undefined);
  const dialect = withOptions(DEFAULT_DIALECT, options);
  const { program, evaluation, isEmpty } = loadTemplate(caller, path, dialect, [dirname(path)]);
  // Any other template that prints nothing gives null.
  return isEmpty ? '' : evaluation.guard(() => program.run(evaluation));
}

export function loadTemplate(
  caller: Evaluation,
  path: string,
  dialect: Dialect,
  folders = caller.origin.folders,
): LoadedTemplate & { readonly isEmpty: boolean } {
  const text = decodeLossless(readControllerFile(path, caller));
  let source: Source | undefined;
  const locate = (offset: number): Position => {
    source ??= sourceOf(path, text);
    return new Position(source, offset);
  };
  const evaluation = caller.forOrigin({ locate, folders });
  const program = evaluation.guard(() => caller.render.compiler.file(text, dialect));
  return { evaluation, program, isEmpty: text === '' };
}

function sourceOf(path: string, text: string): Source {
  return {
    path,
    text: withUnixNewlines(text),
    get secret() {
      return isVaultFile(path);
    },
  };
}

/** The caller's own `vars` come first, then the facts about the file, then the play's variables. */
function scopeFor(render: Render, path: string, outer: Scope, { vars }: FileOptions): Scope {
  const facts = new Map(Object.entries(templateFacts(render, path, vars?.get('template_path') ?? path, outer)));
  return {
    get(name) {
      if (vars?.has(name)) return vars.get(name);
      return facts.has(name) ? facts.get(name)?.() : outer.get(name);
    },
    names: () => new Set([...outer.names(), ...facts.keys(), ...(vars?.keys().map(toText) ?? [])]),
  };
}

function templateFacts(
  { environment, memo }: Render,
  path: string,
  name: Raw,
  outer: Scope,
): Record<string, () => Raw> {
  const modified = () => clockAt(statSync(path).mtimeMs);
  const owner = () => accountName('passwd', statSync(path).uid);
  return {
    ansible_managed: () =>
      outer.get('ansible_managed') ??
      managedText(toText(environment.setting('DEFAULT_MANAGED_STR') ?? 'Ansible managed'), modified),
    template_host: hostname,
    template_path: () => name,
    template_fullpath: () => path,
    template_destpath: () => null,
    template_mtime: modified,
    template_uid: owner,
    template_run_date: () => clockAt(memo.once('now', Date.now)),
  };
}

/** Fields become variables, not text, so that a file's name is never rendered. Doubled braces stand for one. */
const MANAGED_FIELDS = new Map(
  Object.entries({
    '{host}': '{{ template_host }}',
    '{uid}': '{{ template_uid }}',
    '{file}': '{{ template_path }}',
    '{{': '{',
    '}}': '}',
  }),
);

function managedText(format: string, modified: () => DateValue): Raw {
  const filled = format.replace(/\{\{|\}\}|\{\w+\}/g, (field) => MANAGED_FIELDS.get(field) ?? field);
  return trust(filled.includes('%') ? strftime(filled, modified()) : filled);
}
