import type {
  PlanPlaybookOptions,
  PlaybookOptions,
  ProjectOptions,
  Report,
  RunModuleOptions,
  RunOptions,
  RunPlaybookOptions,
  SettingsOptions,
  VaultOptions,
} from '../types/options.js';
import type { Prompts } from '../types/prompts.js';
import { check, type Shape, type Shapes, shape } from './shapes.js';

const { text, flag, object, either, list, oneOrMore, record, fields, required, integer } = shape;

const REPORT: Shapes<Report> = {
  format: required(shape.choice('text', 'json', 'jsonl', 'junit')),
  write: required(shape.function),
  writeError: shape.function,
  isStreaming: flag,
  hasColor: flag,
  columns: integer(0),
};

const PROMPTS: Shapes<Prompts> = { ask: shape.function, confirmHostKey: shape.function };

const number: Shape = { expects: 'a number', holds: Number.isFinite };

const password: Shape = {
  expects: 'text that is not empty',
  holds: (value) => typeof value === 'string' && value !== '',
};

export const SETTINGS_OPTIONS: Shapes<SettingsOptions> = {
  cwd: text,
  env: record(text),
  settings: record(either(oneOrMore(text), number, flag, { expects: 'null', holds: (value) => value === null })),
};

export const VAULT_OPTIONS: Shapes<VaultOptions> = {
  ...SETTINGS_OPTIONS,
  vaultPassword: either(password, record(required(password))),
  vaultIds: list(text),
  prompts: fields(PROMPTS),
  signal: { expects: 'an AbortSignal', holds: (value) => value instanceof AbortSignal },
  onEvent: shape.function,
  // The `json` and `junit` formats report tasks, so only runs accept them.
  reports: list(fields({ ...REPORT, format: required(shape.choice('text', 'jsonl')) })),
};

export const PROJECT_OPTIONS: Shapes<ProjectOptions> = {
  ...VAULT_OPTIONS,
  inventory: oneOrMore(either(text, object)),
  limit: oneOrMore(text),
  slice: text,
  extraVars: oneOrMore(either(object, text)),
  flushCache: flag,
  modules: list(shape.any),
  filters: list(shape.any),
  lookups: list(shape.any),
};

export const PLAYBOOK_OPTIONS: Shapes<PlaybookOptions> = {
  ...PROJECT_OPTIONS,
  playbook: required({
    expects: 'a path, a list of paths, or a list of plays, and not empty',
    holds: (value, where) => either(oneOrMore(text), list(object)).holds(value, where) && (value as string).length > 0,
  }),
  tags: oneOrMore(text),
  skipTags: oneOrMore(text),
};

const RUN_OPTIONS: Shapes<RunOptions> = {
  ...PROJECT_OPTIONS,
  reports: list(fields(REPORT)),
  check: flag,
  diff: flag,
  forks: integer(1),
  connectionPassword: text,
  becomePassword: text,
  keepResults: flag,
};

export const RUN_PLAYBOOK_OPTIONS: Shapes<RunPlaybookOptions> = {
  ...PLAYBOOK_OPTIONS,
  ...RUN_OPTIONS,
  startAtTask: text,
  step: flag,
  journal: text,
  journalKeyFile: text,
  resume: flag,
  resumeUnknown: shape.choice('repeat', 'skip'),
};

const { flushCache: _flushCache, ...READING_OPTIONS } = PLAYBOOK_OPTIONS;

export const PLAN_PLAYBOOK_OPTIONS: Shapes<PlanPlaybookOptions> = {
  ...READING_OPTIONS,
  diff: flag,
  forks: integer(1),
  connectionPassword: text,
  becomePassword: text,
  startAtTask: text,
  hasColor: flag,
};

export const RUN_MODULE_OPTIONS: Shapes<RunModuleOptions> = {
  ...RUN_OPTIONS,
  hosts: required(text),
  module: text,
  args: either(object, text),
  async: integer(0),
  poll: integer(0),
  timeout: integer(0),
};

export function checkOptions<Options>(options: Options, shapes: Shapes<Options>): void {
  check(options, required(fields(shapes)), 'options');
}
