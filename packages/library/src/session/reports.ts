import {
  callbackOutputReporter,
  type EventListener,
  formatFault,
  ifEnabled,
  junitCallback,
  logOutput,
  type Output,
  Screen,
  type Settings,
  summaryReporter,
  textReporters,
  treeReporter,
  warningReporter,
} from '@tsible/core';
import type { Report } from '../types/options.js';

/** Creates the reporters that depend on settings, and those that settings enable. */
export function configuredReporters(
  reports: readonly Report[],
  settings: Settings,
  warn: (message: string) => void,
): EventListener[] {
  return [
    ...reports.flatMap((report) => reportersOf(report, settings)),
    ...(settings.logPath === undefined ? [] : logReporters(settings.logPath, settings, warn)),
    ...ifEnabled(settings, 'tree', () => treeReporter(settings.treeDirectory, warn)),
    ...ifEnabled(settings, 'junit', () => junitCallback(settings, warn)),
  ];
}

/** While a plan is made, only its warnings and the traces of `-vvv` are printed, and no file is written. */
export function planReporters(reports: readonly Report[], settings: Settings): EventListener[] {
  return reports
    .filter((report) => report.format === 'text' || report.writeError !== undefined)
    .map((report) => new Screen(outputOf(report), settings))
    .flatMap((screen): EventListener[] => [
      warningReporter(screen),
      (event) => (event.type === 'trace' ? screen.errorLine(`<${event.host}> ${event.text}`, 'verbose') : undefined),
    ]);
}

function reportersOf(report: Report, settings: Settings): EventListener[] {
  const screen = new Screen(outputOf(report), settings);
  const isText = report.format === 'text';
  const bridged = callbackOutputReporter(screen, isText);
  if (isText) return [...textReporters(screen, { ...settings, isStreaming: report.isStreaming ?? false }), bridged];
  return report.writeError === undefined ? [] : [warningReporter(screen), summaryReporter(screen), bridged];
}

/** Passes a JSON or JUnit document to `write` in one piece at the run's end, unless the report is streaming. */
export function documentReporter(
  report: Report,
  reporterFor: (write: (text: string) => void) => EventListener,
): EventListener {
  if (report.isStreaming) return reporterFor((text) => report.write(text));
  const pieces: string[] = [];
  const reporter = reporterFor((text) => pieces.push(text));
  return (event) => {
    reporter(event);
    if (event.type === 'run-end') report.write(pieces.splice(0).join(''));
  };
}

function outputOf(report: Report): Output {
  return {
    out: (text) => report.write(text),
    err: (text) => (report.writeError === undefined ? report.write(text) : report.writeError(text)),
    hasColor: report.hasColor ?? false,
    isTerminal: report.columns !== undefined,
    get columns() {
      return report.columns ?? 0;
    },
  };
}

/** The log file always gets tsible's own text output, whatever callbacks print, and the error that ended the run. */
function logReporters(path: string, settings: Settings, warn: (message: string) => void): EventListener[] {
  const screen = new Screen(logOutput(path, warn), settings);
  return [
    ...textReporters(screen, { ...settings, isStreaming: false }).map(
      (reporter): EventListener =>
        (event) =>
          event.type === 'callbacks-bridged' || event.type === 'callback-missed' ? undefined : reporter(event),
    ),
    (event) => (event.type === 'run-end' && event.fault ? screen.errorLine(formatFault(event.fault)) : undefined),
  ];
}
