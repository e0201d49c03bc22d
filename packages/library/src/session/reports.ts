import {
  type EventListener,
  formatFault,
  hasCallback,
  jsonReporter,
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

/** The reports that settings shape, and those that settings ask for. */
export function configuredReporters(
  reports: readonly Report[],
  settings: Settings,
  warn: (message: string) => void,
): EventListener[] {
  return [
    ...reports.flatMap((report) => reportersOf(report, settings)),
    ...(settings.logPath === undefined ? [] : logReporters(settings.logPath, settings, warn)),
    ...(hasCallback(settings, 'tree') ? [treeReporter(settings.treeDirectory, warn)] : []),
  ];
}

function reportersOf(report: Report, settings: Settings): EventListener[] {
  const screen = new Screen(outputOf(report), settings);
  if (report.format === 'text') return textReporters(screen, { ...settings, isStreaming: report.isStreaming ?? false });
  return [
    ...(report.writeError === undefined ? [] : [warningReporter(screen), summaryReporter(screen)]),
    ...(report.format === 'json' ? [jsonReporter((text) => report.write(text), settings)] : []),
  ];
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

/** The log has the text output, whatever else the run writes, and the error that ended it. */
function logReporters(path: string, settings: Settings, warn: (message: string) => void): EventListener[] {
  const screen = new Screen(logOutput(path, warn), settings);
  return [
    ...textReporters(screen, { ...settings, isStreaming: false }),
    (event) => (event.type === 'run-end' && event.fault ? screen.errorLine(formatFault(event.fault)) : undefined),
  ];
}
