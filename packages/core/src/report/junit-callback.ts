import { mkdirSync, writeFileSync } from 'node:fs';
import { basename, join, parse, relative } from 'node:path';
import { reasonOf } from '../errors/index.js';
import type { EventListener, EventOf, TaskInfo } from '../events/index.js';
import { Dict, toText } from '../values/index.js';
import { formatJson, visibleResult } from './text/result.js';
import { element, escapeXml } from './xml.js';

/** The options of Ansible's `junit` callback. */
export interface JunitOptions {
  readonly junitDirectory: string;
  readonly junitTaskClass: boolean;
  readonly junitRelativePath: string | undefined;
  readonly junitOutOfTreePath: string | undefined;
  readonly junitFailsOnChange: boolean;
  readonly junitFailsOnIgnore: boolean;
  readonly junitIncludesSetup: boolean;
  readonly junitHidesArguments: boolean;
  readonly junitPrefix: string;
}

interface Case {
  readonly verdict: 'passed' | 'failure' | 'error' | 'skipped';
  readonly seconds: number;
  readonly xml: string;
}

/** Ansible's `junit` callback: a file for each playbook, with a case for each task on each host. */
export function junitCallback(options: JunitOptions, warn: (message: string) => void): EventListener {
  let [playbook, play] = ['', ''];
  let cases: Case[] = [];

  function add(task: TaskInfo, host: string, { verdict, seconds, xml }: Case): void {
    if (task.kind === 'facts' && !options.junitIncludesSetup) return;
    const name = `[${host}] ${play}: ${task.title}${options.junitHidesArguments ? '' : argumentsText(task)}`;
    const attributes = { classname: classNameOf(task, options), name, time: seconds.toFixed(3) };
    cases.push({ verdict, seconds, xml: element('testcase', attributes, xml) });
  }

  function write(): void {
    const count = (wanted: Case['verdict']): number => cases.filter(({ verdict }) => verdict === wanted).length;
    const time = cases.reduce((sum, { seconds }) => sum + seconds, 0).toFixed(3);
    const totals = { disabled: 0, errors: count('error'), failures: count('failure'), tests: cases.length, time };
    const body = `\n${cases.map(({ xml }) => `${xml}\n`).join('')}`;
    const suite = element('testsuite', { ...totals, name: playbook, skipped: count('skipped') }, body);
    const path = join(options.junitDirectory, `${playbook}-${Date.now() / 1000}.xml`);
    try {
      mkdirSync(options.junitDirectory, { recursive: true });
      writeFileSync(path, `<?xml version="1.0" encoding="UTF-8"?>\n${element('testsuites', totals, suite)}\n`);
    } catch (error) {
      warn(`Could not write the report of the junit callback to '${path}': ${reasonOf(error)}.`);
    }
  }

  return (event) => {
    if (event.type === 'playbook-start') [playbook, cases] = [parse(event.path).name, []];
    if (event.type === 'play-start') play = event.name;
    if (event.type === 'included' && event.task.title.startsWith(options.junitPrefix))
      add(event.task, 'include', {
        verdict: 'passed',
        seconds: 0,
        xml: element('system-out', {}, escapeXml(event.target)),
      });
    if (event.type === 'task-result') {
      const result = caseOf(event, options);
      if (
        event.task.title.startsWith(options.junitPrefix) ||
        result.verdict === 'failure' ||
        result.verdict === 'error'
      )
        add(event.task, event.host, result);
    }
    if (event.type === 'recap') write();
  };
}

function caseOf(event: EventOf<'task-result'>, options: JunitOptions): Case {
  const { result, fault } = event;
  const seconds = event.durationMs / 1000;
  const details = escapeXml(formatJson(visibleResult(event, 0), '    '));
  if (event.status === 'skipped') {
    const reason = escapeXml(toText(result.get('skip_reason') ?? 'skipped'));
    return { verdict: 'skipped', seconds, xml: element('skipped', {}, reason) };
  }
  if (!isFailure(event, options)) return { verdict: 'passed', seconds, xml: element('system-out', {}, details) };
  const verdict = fault === undefined ? 'failure' : 'error';
  const message = fault?.message ?? toText(result.get('msg') ?? `rc=${toText(result.get('rc') ?? 0)}`);
  return { verdict, seconds, xml: element(verdict, { message, type: verdict }, details) };
}

/** Two phrases in a task's name change its verdict. */
function isFailure({ status, isIgnored, task }: EventOf<'task-result'>, options: JunitOptions): boolean {
  const hasFailed =
    status === 'changed' ? options.junitFailsOnChange : status !== 'ok' && (!isIgnored || options.junitFailsOnIgnore);
  if (hasFailed && task.title.includes('EXPECTED FAILURE')) return false;
  return task.title.includes('TOGGLE RESULT') ? !hasFailed : hasFailed;
}

function argumentsText(task: TaskInfo): string {
  const args = task.definition().keywords.get('args');
  if (!(args instanceof Dict) || args.size === 0) return '';
  return ` ${Array.from(args, ([key, value]) => `${toText(key)}=${toText(value)}`).join(', ')}`;
}

function classNameOf({ location }: TaskInfo, options: JunitOptions): string {
  const { junitRelativePath, junitOutOfTreePath, junitTaskClass } = options;
  const place = location === undefined ? '' : `${location.file}:${location.line}`;
  const near = junitRelativePath && place ? relative(junitRelativePath, place) : place;
  const name = junitOutOfTreePath !== undefined && near.startsWith('../') ? junitOutOfTreePath + basename(near) : near;
  return junitTaskClass ? name.replace(/\.ya?ml:\d+$/, '') : name;
}
