import type { Palette } from './screen.js';

/** The settings that shape the text output. */
export interface TextOptions extends Palette {
  readonly verbosity: number;
  /** Print what programs on the hosts print, as it arrives. */
  readonly isStreaming: boolean;
  readonly resultFormat: 'json' | 'yaml';
  readonly prettyResults: boolean | undefined;
  readonly displayOkHosts: boolean;
  readonly displaySkippedHosts: boolean;
  readonly displayFailedStderr: boolean;
  readonly checkModeMarkers: boolean;
  readonly showTaskPathOnFailure: boolean;
  readonly showCustomStats: boolean;
  readonly diffContext: number;
  readonly profileRolesSummaryOnly: boolean;
  readonly profileTasksLimit: string;
  readonly profileTasksOrder: 'descending' | 'ascending' | 'none';
}
