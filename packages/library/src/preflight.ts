import { type EventListener, Findings, preflight as inspect, maskFault, openProject } from '@tsible/core';
import { counted, placeOf, someOf, type TsibleError, withoutSourceLine } from '@tsible/core/module';
import { publicFault } from './boundary/errors.js';
import { PLAYBOOK_OPTIONS } from './boundary/options.js';
import { HOST_PLUGIN_CODES, playbooksOf, projectOptions } from './session/project.js';
import { inSession } from './session/session.js';
import type { Fault, Position } from './types/data.js';
import type { PlaybookOptions } from './types/options.js';

export interface Finding extends Fault {
  /** An error will fail when a run reaches it. A warning may fail, or is a form that current Ansible refuses. */
  readonly severity: 'error' | 'warning';
  /** The affected hosts. Empty if the finding does not depend on the host. */
  readonly hosts: readonly string[];
}

export interface Preflight {
  /** The version of this format, which `--output json` prints. */
  readonly version: 1;
  /** True if no finding is an error. */
  readonly ok: boolean;
  readonly findings: readonly Finding[];
  /** Each task in the files counts once. */
  readonly tasks: { readonly native: number; readonly bridged: number; readonly cannotRun: number };
  /** The modules and plugins that need Ansible. */
  readonly needsBridge: readonly string[];
  /** What is missing on the controller: `ansible-core`, and names of collections and roles. */
  readonly install: {
    readonly ansible: boolean;
    readonly collections: readonly string[];
    readonly roles: readonly string[];
  };
  /** The includes whose file or role is chosen at run time, so that their tasks were not checked. */
  readonly unfollowed: readonly Position[];
  /** The text that `--preflight` prints. */
  readonly text: string;
}

/** Finds every failure that can be predicted from the project's files. It connects to nothing. */
export function preflight(options: PlaybookOptions): Promise<Preflight> {
  return inSession(options, PLAYBOOK_OPTIONS, async (session) => {
    const sources = playbooksOf(options);
    const found = new Findings();
    const onEvent: EventListener = (event) => {
      if (event.type === 'warning')
        found.add('warning', {
          code: event.isDeprecation ? 'legacy-form' : 'warning',
          message: event.message,
          hint: undefined,
          location: event.location,
        });
    };
    const onRefusal = (error: TsibleError): void => found.add('error', error);
    const project = await openProject({
      ...(await projectOptions(session, options)),
      onEvent,
      onRefusal,
      isInert: true,
    });
    project.selection.checkLimit();
    const support = await inspect(project, sources, found);
    const findings = found.sorted().map(({ severity, hosts, ...fault }) => ({
      severity,
      ...publicFault(maskFault(fault, project.options.secrets)),
      hosts,
    }));
    const hasUnrunPlugin = findings.some(({ code }) => code === 'plugin-unrun' || HOST_PLUGIN_CODES.includes(code));
    const report = {
      version: 1 as const,
      ok: findings.every(({ severity }) => severity !== 'error'),
      findings,
      tasks: support.counts,
      needsBridge: support.needsBridge,
      install: {
        ansible: (support.needsBridge.length > 0 || hasUnrunPlugin) && project.bridge.obstacle !== undefined,
        collections: found.notInstalled('collection'),
        roles: found.notInstalled('role'),
      },
      unfollowed: support.unfollowed.flatMap(({ position }) =>
        position === undefined ? [] : withoutSourceLine(position.locate()),
      ),
    };
    const { cwd } = project.options;
    const lines = [...findings.map((finding) => findingText(finding, cwd)), conclusionOf(report, cwd), ''];
    return { ...report, text: lines.join('\n') };
  });
}

function findingText({ severity, message, hint, position, hosts }: Finding, cwd: string): string {
  const place = position === undefined ? '' : `${placeOf(position, cwd)}:${position.column}: `;
  const details = [...(hosts.length === 0 ? [] : [`On ${someOf(hosts)}.`]), ...(hint?.split('\n') ?? [])];
  return [`${place}${severity}: ${message}`, ...details.map((line) => `    ${line}`)].join('\n');
}

function conclusionOf(
  { findings, tasks, needsBridge, install, unfollowed }: Omit<Preflight, 'text'>,
  cwd: string,
): string {
  const errors = findings.filter(({ severity }) => severity === 'error').length;
  const lines = [
    `${findings.length === 0 ? '' : '\n'}${counted(errors, 'error')}, ${counted(findings.length - errors, 'warning')}.`,
    unfollowed.length > 0 &&
      `Not followed, since a run chooses the file: ${counted(unfollowed.length, 'include')}, at ${someOf(unfollowed.map((position) => placeOf(position, cwd)))}.`,
    `Of ${counted(tasks.native + tasks.bridged + tasks.cannotRun, 'task')}: ${tasks.native} run natively, ${tasks.bridged} through the Python bridge, and ${tasks.cannotRun} cannot run.`,
    needsBridge.length > 0 && `The bridge is needed for: ${needsBridge.join(', ')}.`,
    install.ansible && 'Install ansible-core 2.16 to 2.20 on this machine.',
    install.collections.length > 0 && `Install: tsible-galaxy collection install ${install.collections.join(' ')}`,
    install.roles.length > 0 && `Install or write the roles: ${install.roles.join(', ')}.`,
    !install.ansible && install.collections.length + install.roles.length === 0 && 'There is nothing to install.',
  ];
  return lines.filter((line) => line !== false).join('\n');
}
