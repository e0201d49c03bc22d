// Enforces the layering of docs/architecture.md: who may import whom, only through index.ts, and no cycles.
import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { fileURLToPath } from 'node:url';

const root = fileURLToPath(new URL('../packages', import.meta.url));

/** What each folder of core may import, besides `errors` and `values`. */
const CORE = {
  errors: [],
  values: [],
  http: [],
  template: ['http'],
  files: [],
  transport: [],
  events: [],
  config: ['files'],
  inventory: ['files', 'config'],
  playbook: ['files', 'config'],
  vars: ['template', 'inventory', 'playbook', 'files', 'config'],
  host: ['transport'],
  module: ['host', 'files', 'http'],
  testing: ['host', 'module'],
  bridge: ['files', 'config', 'template', 'host'],
  galaxy: ['files', 'config', 'http'],
  journal: [],
  diagnosis: ['host'],
  engine: [
    'journal',
    'diagnosis',
    'bridge',
    'template',
    'files',
    'events',
    'config',
    'inventory',
    'playbook',
    'vars',
    'host',
    'module',
  ],
  report: ['events'],
};

/** Which of our packages each package may import, and the one folder that may import each library. */
const PACKAGES = {
  core: [],
  modules: ['@tsible/core/module'],
  library: ['@tsible/core', '@tsible/core/module', '@tsible/modules'],
  cli: ['@tsible/library', '@tsible/core/text'],
};
const LIBRARIES = {
  nunjucks: 'core/src/template/syntax/',
  yaml: 'core/src/files/yaml/',
  ssh2: 'core/src/transport/',
  ink: 'cli/src/tui/',
  react: 'cli/src/tui/',
};

function importsOf(file) {
  const text = readFileSync(join(root, file), 'utf8');
  const pattern = /^(?:import|export)\s+(type\s)?(?:[^;']*?from\s+)?'([^']+)'|\bimport\('([^']+)'\)/gm;
  return Array.from(text.matchAll(pattern), ([, isType, fixed, dynamic]) => {
    const specifier = fixed ?? dynamic;
    const target = specifier.startsWith('.')
      ? relative(root, join(root, dirname(file), specifier)).replace(/\.js$/, '.ts')
      : undefined;
    return { specifier, target, isType: isType !== undefined };
  });
}

function refusal(file, { specifier, target }) {
  const [owner, , folder] = file.split('/');
  if (target === undefined) {
    const home = LIBRARIES[specifier.split('/')[0]];
    if (home !== undefined && !file.startsWith(home)) return `only ${home} may`;
    return specifier.startsWith('@tsible/') && !PACKAGES[owner].includes(specifier) ? `${owner} may not` : undefined;
  }
  const [targetOwner, , targetFolder, ...rest] = target.split('/');
  if (target === '../package.json') return undefined;
  if (targetOwner !== owner) return 'another package is imported by its name';
  if (owner === 'cli' || owner === 'library' || targetFolder === folder) return undefined;
  if (folder !== 'index.ts' && owner === 'modules')
    return targetFolder === 'shared' ? undefined : 'families of modules share only shared/';
  const allowed = folder === 'errors' ? [] : ['errors', 'values', ...(CORE[folder] ?? [])];
  if (!folder.endsWith('.ts') && !allowed.includes(targetFolder)) return `${folder} may not import ${targetFolder}`;
  return rest.join('/') === 'index.ts' ? undefined : 'another folder is imported through its index.ts';
}

/** Type-only imports vanish from the bundle, so they may point both ways. */
function findCycle(graph, file, path, cleared) {
  if (path.includes(file)) return [...path.slice(path.indexOf(file)), file];
  if (cleared.has(file)) return undefined;
  for (const { target, isType } of graph.get(file) ?? []) {
    const cycle = target === undefined || isType ? undefined : findCycle(graph, target, [...path, file], cleared);
    if (cycle !== undefined) return cycle;
  }
  cleared.add(file);
  return undefined;
}

const files = Object.keys(PACKAGES)
  .flatMap((name) => readdirSync(join(root, name, 'src'), { recursive: true }).map((file) => `${name}/src/${file}`))
  .filter((file) => /(?<!\.test)\.tsx?$/.test(file));
const graph = new Map(files.map((file) => [file.replace(/x$/, ''), importsOf(file)]));
const cleared = new Set();
const cycle = [...graph.keys()].map((file) => findCycle(graph, file, [], cleared)).find(Boolean);
const problems = [
  ...[...graph].flatMap(([file, imports]) =>
    imports
      .filter((entry) => refusal(file, entry))
      .map((entry) => `packages/${file} imports '${entry.specifier}': ${refusal(file, entry)}`),
  ),
  ...(cycle === undefined ? [] : [`import cycle: ${cycle.join(' -> ')}`]),
];
for (const problem of problems) console.error(problem);
process.exitCode = problems.length > 0 ? 1 : 0;
