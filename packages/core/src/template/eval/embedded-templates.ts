// Templates inside the string literals of an expression, which Ansible renders in conditions and in the terms of lookups.
import { Dict, Template, type Value } from '../../values/index.js';
import { listItems } from '../python/sequences.js';
import type { Evaluation } from './evaluation.js';

/** An unclosed `'{{'` is plain text, not a template. */
export function holdsTemplate(text: string): boolean {
  return /\{\{.*\}\}|\{%.*%\}/s.test(text);
}

export function renderEmbedded(text: string, evaluation: Evaluation): Value {
  evaluation.warn('A string inside an expression holds a template, which Ansible deprecates. Join its parts with ~.');
  return evaluation.render.resolve(new Template(text, evaluation.position()), evaluation.variables.scope);
}

/** The string literals of a syntax tree that hold a template. */
export function templatesIn(tree: unknown): string[] {
  if (typeof tree !== 'object' || tree === null) return [];
  if (!('kind' in tree && tree.kind === 'literal' && 'value' in tree)) return Object.values(tree).flatMap(templatesIn);
  return typeof tree.value === 'string' && holdsTemplate(tree.value) ? [tree.value] : [];
}

/** Renders the string literals that appear unchanged in the term (`lookups/templates-in-terms`). */
export function withTemplatesRendered(term: Value, literals: readonly string[], evaluation: Evaluation): Value {
  if (typeof term === 'string') return literals.includes(term) ? renderEmbedded(term, evaluation) : term;
  const inner = (item: Value): Value => withTemplatesRendered(item, literals, evaluation);
  if (term instanceof Dict) return new Dict(Array.from(term, ([key, item]) => [key, inner(item)]));
  return listItems(term)?.map(inner) ?? term;
}
