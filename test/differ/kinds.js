import { expressions } from './expressions/kind.js';
import { modules } from './modules/kind.js';
import { plan } from './plan/kind.js';
import { playbooks } from './playbooks/kind.js';

/**
 * The kinds of generated case. An input is plain data. An outcome is plain data with a boolean `failed`, and holds
 * only what two right runs must agree on, except for `detail`, which is printed and never compared.
 *
 * A kind has:
 * - `name`, `defaultCount`, and `batchSize`: the most inputs that one `run` gets.
 * - `open(tools)`, which gives a session: `{ arbitrary, run(inputs, tool), close?(), note? }`. `run` gives one outcome
 *   for each input, and no input may affect another. It is called for both tools at once. A tool is `{ name, bin }`.
 * - `simplify(input)`: smaller inputs to try in place of one that differs.
 * - `show(input)`: the input as a user would write it.
 * - `known`: the differences that the docs list, each `{ doc, row, matches({ input, ansible, tsible }) }`.
 *   `row` is the first cell of a table's row in `docs/${doc}`. `matches` accepts only what that row describes.
 *
 * A kind that compares something other than the two tools also has `sides`, the names of its two outcomes, and its
 * session has `runBoth(inputs)` in place of `run`. `summarise(comparisons)` may add a line to the totals.
 */
export const KINDS = [expressions, playbooks, modules, plan];
