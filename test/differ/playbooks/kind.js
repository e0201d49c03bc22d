import { runPlaybook, withProject } from '../run-playbook.js';
import { withOnePartRemoved } from '../shrink.js';
import { argumentsOf, filesOf } from './files.js';
import { startForkServer } from './fork-server.js';
import { projects } from './generate.js';
import { KNOWN } from './known.js';
import { byHost, resultLines } from './trace.js';

/** Keys without which a project is not well formed, or says nothing. */
const REQUIRED =
  /^(?:r\d|plays|inventory|variableFiles|options|hosts|gather_facts|name|role|file|msg|key|flag|delay|block|debug|fail|meta|set_fact|group_by|add_host|(?:include|import)_\w+)$/;

export const playbooks = {
  name: 'playbooks',
  defaultCount: 20,
  // The fork server has no start to share, and shrinking wastes least when it learns from each run.
  batchSize: 1,
  known: KNOWN,

  open(tools) {
    const server = startForkServer(tools.ansible);
    const runIn = (folder, args, tool) =>
      tool === tools.ansible ? server.runPlaybook(folder, args) : runPlaybook(tool, folder, args);
    async function run(inputs, tool) {
      const outcomes = [];
      for (const project of inputs) {
        outcomes.push(
          outcomeOf(await withProject(filesOf(project), (folder) => runIn(folder, argumentsOf(project), tool))),
        );
      }
      return outcomes;
    }
    return { arbitrary: projects, run, close: server.close };
  },

  simplify: (project) =>
    [
      ...withOnePartRemoved(project, (key, path) => path.length > 0 && !REQUIRED.test(key)),
      ...withOneLevelUnwrapped(project),
    ].filter(isWellFormed),

  show: (project) =>
    [
      argumentsOf(project).join(' '),
      ...Object.entries(filesOf(project)).map(([path, text]) => `-- ${path} --\n${text.trim()}`),
    ].join('\n'),
};

/** Shrinking would otherwise end at a project that one tool refuses, whatever the difference was. */
function isWellFormed(project) {
  const text = JSON.stringify(project);
  const hasHandlers = ({ handlers }) => handlers?.length === 3 && handlers[0].listen !== undefined;
  const hasFiles = ([name, files]) =>
    text.split(`"${name}"`).length < 3 || ('tasks/other' in files && 'vars/other' in files);
  return (
    !/"(?:block|plays)":\[\]/.test(text) &&
    project.plays.every((play) => hasHandlers(play) || !text.includes('"notify"')) &&
    Object.entries(project.roles).every(hasFiles)
  );
}

/** The exit code, and what each host did. The order of hosts among each other is left to `detail`. */
function outcomeOf({ status, stdout, stderr }) {
  const lines = resultLines(stdout);
  const detail = status === 0 || status === 2 ? ['', ...lines].join('\n  ') : stderr;
  return { failed: status !== 0, status, ...byHost(lines), detail };
}

/** Each copy in which one block or include is replaced by the tasks that it holds. */
function withOneLevelUnwrapped(data) {
  if (typeof data !== 'object') return [];
  if (!Array.isArray(data)) {
    return Object.entries(data).flatMap(([key, value]) =>
      withOneLevelUnwrapped(value).map((part) => ({ ...data, [key]: part })),
    );
  }
  return data.flatMap((item, index) => [
    ...[item.block, item.rescue, item.always, item.include_tasks?.file, item.import_tasks?.file]
      .filter((tasks) => tasks !== undefined)
      .map((tasks) => data.toSpliced(index, 1, ...tasks)),
    ...withOneLevelUnwrapped(item).map((part) => data.with(index, part)),
  ]);
}
