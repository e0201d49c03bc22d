// Refuses a multi-line shell script in a TypeScript constant, where shellcheck would not see it.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const root = fileURLToPath(new URL('../packages', import.meta.url));

const STRING = /`(?:[^`\\]|\\.)*`|'(?:[^'\\\n]|\\.)*'|"(?:[^"\\\n]|\\.)*"/gs;
/** A top-level constant that is only strings: one, several added together, or an array that is joined. */
const CONSTANT = new RegExp(
  String.raw`^(?:export )?const (\w+)(?:: string)? =((?:${STRING.source}|[\s+,[\]]|\.join\(|\))+);$`,
  'gms',
);
const SHELL =
  /"\$[\w@(]|\$[#?@]|\/dev\/null|[12]>&[12]|; (?:then|do)\b|\|\| exit|^\s*(?:echo|printf|exec|esac|fi|done)\b/m;

function shellConstantsIn(source) {
  return Array.from(source.matchAll(CONSTANT)).flatMap(([, name, value]) => {
    const text = (value.match(STRING) ?? []).map((literal) => literal.slice(1, -1)).join(' ');
    // An escaped backslash before n is printf's newline, not the string's.
    const isMultiLine = /\n|(?<!\\)\\n/.test(text);
    return isMultiLine && SHELL.test(text) ? [name] : [];
  });
}

const problems = readdirSync(root)
  .flatMap((name) => readdirSync(join(root, name, 'src'), { recursive: true }).map((file) => `${name}/src/${file}`))
  .filter((file) => /(?<!\.test)\.tsx?$/.test(file))
  .flatMap((file) =>
    shellConstantsIn(readFileSync(join(root, file), 'utf8')).map(
      (name) => `packages/${file}: ${name} is a multi-line shell script. Move it to a .sh file, and import that.`,
    ),
  );
for (const problem of problems) console.error(problem);
process.exitCode = problems.length > 0 ? 1 : 0;
