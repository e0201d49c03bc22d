// Enforces the layering of docs/architecture.md: who may import whom, only through index.ts, and no circles.
// Type imports count.
import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { fileURLToPath } from 'node:url';

const root = fileURLToPath(new URL('../packages', import.meta.url));

/** The base folders of core, lowest first. Each may import those before it, and every other folder may import all. */
const BASE = ['errors', 'text', 'values', 'ansible-syntax', 'secrets'];

/** What each other folder of core may import, besides the base. */
const CORE = {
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
  diagnosis: ['host', 'module'],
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

const ENGINE_FOLDER = 'core/src/engine/';

/** What each folder of the engine may import of the others. */
const ENGINE = {
  project: [],
  task: ['project'],
  play: ['task', 'project'],
  inspect: ['play', 'task', 'project'],
  preflight: ['play', 'task', 'project'],
  slices: ['preflight', 'play', 'task', 'project'],
  resume: ['play', 'task', 'project'],
  plan: ['play', 'task', 'project'],
};

const LARGEST_CIRCLE = 6;

/** Which of our packages each package may import, and the one folder that may import each library. */
const PACKAGES = {
  core: [],
  modules: ['@tsible/core/module'],
  library: ['@tsible/core', '@tsible/core/module', '@tsible/modules'],
  cli: ['@tsible/library', '@tsible/library/commands', '@tsible/core/text', '@tsible/modules/docs'],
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

function engineRefusal(file, target) {
  const [from, to] = [file, target].map((path) => path.slice(ENGINE_FOLDER.length).split('/')[0]);
  return from === 'index.ts' || from === to || ENGINE[from]?.includes(to) ? undefined : `${from} may not import ${to}`;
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
  if (file.startsWith(ENGINE_FOLDER) && target.startsWith(ENGINE_FOLDER)) return engineRefusal(file, target);
  if (owner === 'cli' || owner === 'library' || targetFolder === folder) return undefined;
  if (folder !== 'index.ts' && owner === 'modules')
    return targetFolder === 'shared' ? undefined : 'families of modules share only shared/';
  const allowed = BASE.includes(folder) ? BASE.slice(0, BASE.indexOf(folder)) : [...BASE, ...(CORE[folder] ?? [])];
  if (!folder.endsWith('.ts') && !allowed.includes(targetFolder)) return `${folder} may not import ${targetFolder}`;
  return rest.join('/') === 'index.ts' ? undefined : 'another folder is imported through its index.ts';
}

/** The groups of files that import each other, directly or through others (Tarjan's strongly connected components). */
function circlesIn(graph, counts) {
  const [order, stack, circles] = [new Map(), [], []];
  function visit(file) {
    const own = order.set(file, order.size).get(file);
    let lowest = own;
    stack.push(file);
    for (const { target } of graph.get(file).filter((entry) => graph.has(entry.target) && counts(entry))) {
      if (!order.has(target)) lowest = Math.min(lowest, visit(target));
      else if (stack.includes(target)) lowest = Math.min(lowest, order.get(target));
    }
    if (lowest === own) circles.push(stack.splice(stack.indexOf(file)));
    return lowest;
  }
  for (const file of graph.keys()) if (!order.has(file)) visit(file);
  return circles.filter((circle) => circle.length > 1);
}

/** Types that refer to each other may form a small circle, outside the engine. Jinja's evaluator is recursive by nature. */
function isAllowedCircleOfTypes(circle) {
  if (circle.some((file) => file.startsWith(ENGINE_FOLDER))) return false;
  return circle.length <= LARGEST_CIRCLE || circle.every((file) => file.startsWith('core/src/template/eval/'));
}

const files = Object.keys(PACKAGES)
  .flatMap((name) => readdirSync(join(root, name, 'src'), { recursive: true }).map((file) => `${name}/src/${file}`))
  .filter((file) => /(?<!\.test)\.tsx?$/.test(file));
const graph = new Map(files.map((file) => [file.replace(/x$/, ''), importsOf(file)]));
const circles = [
  ...circlesIn(graph, ({ isType }) => !isType),
  ...circlesIn(graph, () => true).filter((circle) => !isAllowedCircleOfTypes(circle)),
];
const problems = [
  ...[...graph].flatMap(([file, imports]) =>
    imports
      .filter((entry) => refusal(file, entry))
      .map((entry) => `packages/${file} imports '${entry.specifier}': ${refusal(file, entry)}`),
  ),
  ...circles.map((circle) => `these files import each other: ${circle.join(', ')}`),
];
for (const problem of problems) console.error(problem);
process.exitCode = problems.length > 0 ? 1 : 0;
