import { resolve } from 'node:path';
import { parseKeyValues } from '../../ansible-syntax/index.js';
import { UsageError } from '../../errors/index.js';
import { expandHome, firstExisting, isFile, type Loader, mergeDefinitions } from '../../files/index.js';
import { Dict, type Raw } from '../../values/index.js';
import type { ProjectOptions } from './options.js';

export function loadExtraVars({ extraVars = [], cwd, env, settings }: ProjectOptions, loader: Loader): Dict<Raw> {
  function load(text: string | Dict<Raw>): Dict<Raw> {
    if (text instanceof Dict) return text;
    if (text.startsWith('@'))
      return loader.loadVariables(
        firstExisting([resolve(cwd, expandHome(text.slice(1), env.HOME))], text.slice(1), isFile),
      );
    if (/^[./]/.test(text)) throw new UsageError('extra-vars', `To read extra variables from a file, write @${text}.`);
    return /^[[{]/.test(text) ? fromYaml(text, loader) : fromWords(text, loader);
  }
  return mergeDefinitions(extraVars.map(load), settings.hashBehaviour === 'merge');
}

function fromYaml(text: string, loader: Loader): Dict<Raw> {
  // Passwords are often passed this way, so errors do not quote the text.
  const vars = loader.parse({ path: '<extra vars>', text, secret: true });
  if (vars instanceof Dict) return vars;
  throw new UsageError('extra-vars', 'Extra variables in YAML or JSON must be a mapping.');
}

/** Words without `=` are not an error: Ansible stores them in `_raw_params`. */
function fromWords(text: string, loader: Loader): Dict<Raw> {
  const { pairs, rest } = parseKeyValues(text);
  const stray: [string, string][] = rest.trim() === '' ? [] : [['_raw_params', rest.trim()]];
  return new Dict(Array.from([...pairs, ...stray], ([name, value]) => [name, loader.trustText(value)]));
}
