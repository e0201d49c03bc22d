import type { Location } from '../errors/index.js';
import type { EventListener, EventOf, Fault } from '../events/index.js';
import { TextSpool } from './spool.js';
import { formatFault } from './text/fault.js';
import { formatJson, visibleResult } from './text/result.js';
import { type Attributes, element, escapeXml, openingOf } from './xml.js';

interface Case {
  readonly verdict: 'passed' | 'failure' | 'error' | 'skipped';
  readonly seconds: number;
  readonly xml: string;
}

type Totals = Record<Case['verdict'] | 'seconds', number>;

interface Suite {
  readonly name: string;
  readonly timestamp: string;
  readonly totals: Totals;
  /** Where its cases begin in the spool. */
  readonly start: number;
}

const INTERRUPTED: Fault = {
  code: 'interrupted',
  message: 'The run was interrupted.',
  hint: undefined,
  location: undefined,
};

/**
 * Writes a suite for each play and a case for each task on each host. The totals precede the cases, so the cases are
 * spooled, and the document is written in pieces at the run's end.
 */
export function junitReporter(write: (text: string) => void): EventListener {
  const suites: Suite[] = [];
  const spool = new TextSpool();
  const totals = noTotals();
  /** The first failed item's fault, by host. It is used because a loop's own result has no fault. */
  const itemFaults = new Map<string, Fault>();
  let isInterrupted = false;

  function startSuite(name: string): void {
    suites.push({ name, timestamp: new Date().toISOString(), totals: noTotals(), start: spool.length });
  }

  function add({ verdict, seconds, xml }: Case): void {
    const suite = suites.at(-1);
    if (suite === undefined) return;
    spool.add(`${xml}\n`);
    for (const sums of [suite.totals, totals]) {
      sums[verdict]++;
      sums.seconds += seconds;
    }
  }

  function end(fault: Fault | undefined): void {
    // A run that did not reach its end must not look like a pass.
    if (fault !== undefined) {
      startSuite('tsible');
      add(runCase(fault));
    }
    try {
      write(`<?xml version="1.0" encoding="UTF-8"?>\n${openingOf('testsuites', attributesOf(totals))}>\n`);
      for (const [at, { name, timestamp, totals: own, start }] of suites.entries()) {
        write(`${openingOf('testsuite', { name, timestamp, ...attributesOf(own) })}>\n`);
        spool.replay(start, suites[at + 1]?.start ?? spool.length, write);
        write('</testsuite>\n');
      }
      write('</testsuites>\n');
    } finally {
      spool.close();
    }
  }

  return (event) => {
    if (event.type === 'play-start') startSuite(event.name);
    if (event.type === 'interrupt') isInterrupted = true;
    if (event.type === 'item-result' && event.fault && !itemFaults.has(event.host))
      itemFaults.set(event.host, event.fault);
    if (event.type === 'task-result') {
      add(taskCase(event, event.fault ?? itemFaults.get(event.host)));
      itemFaults.delete(event.host);
    }
    if (event.type === 'run-end') end(event.fault ?? (isInterrupted ? INTERRUPTED : undefined));
  };
}

function taskCase(event: EventOf<'task-result'>, fault: Fault | undefined): Case {
  const { task, host, status, attempts, isIgnored, isRescued } = event;
  const isBroken = status === 'failed' || status === 'unreachable';
  const verdict =
    isIgnored || isRescued
      ? 'passed'
      : ({ failed: 'failure', unreachable: 'error', skipped: 'skipped', ok: 'passed', changed: 'passed' } as const)[
          status
        ];
  const facts = { host, status: isIgnored ? 'ignored' : isRescued ? 'rescued' : status, attempts };
  const properties = Object.entries(facts).map(([name, value]) => element('property', { name, value }));
  const details = isBroken || event.isShown ? escapeXml(formatJson(visibleResult(event, 0), '    ')) : '';
  const children = [
    element('properties', {}, properties.join('')),
    verdict === 'skipped' ? element('skipped', {}) : verdict === 'passed' ? '' : problem(verdict, fault),
    details === '' ? '' : element('system-out', {}, details),
  ];
  const seconds = event.durationMs / 1000;
  const attributes = { name: `[${host}] ${task.title}`, ...placeOf(task.location), time: seconds.toFixed(3) };
  return { verdict, seconds, xml: element('testcase', attributes, children.join('')) };
}

function runCase(fault: Fault): Case {
  const xml = element('testcase', { name: 'the run', ...placeOf(fault.location) }, problem('error', fault));
  return { verdict: 'error', seconds: 0, xml };
}

function problem(tag: string, fault: Fault | undefined): string {
  return element(tag, { message: fault?.message, type: fault?.code }, fault && escapeXml(formatFault(fault)));
}

function placeOf(location: Location | undefined): Attributes {
  return { classname: location?.file ?? 'tsible', file: location?.file, line: location?.line };
}

function noTotals(): Totals {
  return { passed: 0, failure: 0, error: 0, skipped: 0, seconds: 0 };
}

function attributesOf({ passed, failure, error, skipped, seconds }: Totals): Attributes {
  return {
    tests: passed + failure + error + skipped,
    failures: failure,
    errors: error,
    skipped,
    time: seconds.toFixed(3),
  };
}
