import { posix } from 'node:path';
import { globToRegExp } from '../../../text/index.js';
import type { ScriptOutput, Survey, SurveyRequest } from '../../files/index.js';
import type { FileAccess } from './access.js';
import { contentOf } from './read-content.js';

const WHOLE = { contentUpTo: Number.POSITIVE_INFINITY };

/** The real host's survey, with the planned files in place of the real ones. Probes see only the real host. */
export async function surveyPlanned(access: FileAccess, request: SurveyRequest): Promise<Survey> {
  const { findings } = access;
  const tree = findings.machine.files;
  const real = await access.files.survey(request);
  if (tree.touched.size === 0) return real;
  const [files, paths] = [new Map(real.files), new Set(real.paths)];
  const [isRead, isListed] = [matcherOf(request.read), matcherOf(request.list)];
  for (const path of [...tree.touched.keys()].filter((one) => isRead(one) || isListed(one))) {
    const { node, doubt } = await tree.place(access, path, true);
    findings.noteReadOfPlan();
    findings.noteUnknown(doubt);
    files.delete(path);
    paths.delete(path);
    if (node !== undefined && isListed(path)) paths.add(path);
    const content = node?.stat.kind === 'file' && isRead(path) && (await contentOf(access, WHOLE, node)).content;
    if (content) files.set(path, content.toString());
  }
  return { ...real, files, paths, scripts: await plannedScripts(access, request, real.scripts) };
}

function matcherOf(patterns: readonly string[] = []): (path: string) => boolean {
  const rules = patterns.map((pattern) => ({ depth: pattern.split('/').length, glob: globToRegExp(pattern) }));
  return (path) => rules.some(({ depth, glob }) => path.split('/').length === depth && glob.test(path));
}

/** A planned file that is only read gives its content. What a planned program would print is unknown. */
async function plannedScripts(
  access: FileAccess,
  { scripts }: SurveyRequest,
  real: readonly ScriptOutput[],
): Promise<readonly ScriptOutput[]> {
  const { findings } = access;
  const tree = findings.machine.files;
  const outputs = new Map(real.map((output) => [output.path, output]));
  for (const [path, { authorship }] of tree.touched) {
    if (
      scripts === undefined ||
      posix.dirname(path) !== posix.resolve(scripts.folder) ||
      !path.endsWith(scripts.suffix)
    )
      continue;
    const { node, doubt } = await tree.place(access, path, true);
    const isRead = node?.stat.kind === 'file' && (node.stat.mode & 0o111) === 0 && doubt === undefined;
    const content = isRead ? (await contentOf(access, WHOLE, node)).content : undefined;
    outputs.set(path, { path, rc: 0, stdout: content?.toString() ?? '{}', stderr: '' });
    if (node === undefined && doubt === undefined) outputs.delete(path);
    else if (content === undefined) {
      const name = posix.basename(path, scripts.suffix);
      findings.noteUnknownResult(`The output of ${path} is not known.`, [name], [...authorship.tasks].at(-1));
    }
  }
  return [...outputs.values()];
}
