// The public interface of the package `tsible`. CONTRIBUTING.md says what a release promises of it.
export { defineFilter, defineLookup, defineModule } from './define.js';
export { formatFault, TsibleError } from './error.js';
export {
  type ExplainOptions,
  type Explanation,
  explainVariable,
  type VariableDefinition,
  type VariableOnHosts,
} from './explain-variable.js';
export { type Installed, type InstallOptions, installRequirements } from './install-requirements.js';
export { listModules, type ModuleDescription, type OptionDescription } from './list-modules.js';
export { checkSyntax, type Listing, type ListOptions, listPlaybook, type PlayListing } from './list-playbook.js';
export { type Inventory, type InventoryFormat, loadInventory } from './load-inventory.js';
export { type MergedSlices, type MergeOptions, mergeSlices } from './merge-slices.js';
export { planPlaybook } from './plan-playbook.js';
export { type Finding, type Preflight, preflight } from './preflight.js';
export { readSettings, type Settings } from './read-settings.js';
export { type RenderOptions, renderTemplate } from './render-template.js';
export { runModule } from './run-module.js';
export { runPlaybook } from './run-playbook.js';
export { type TrustedTemplate, trustTemplate } from './trusted-template.js';
export type { Fault, Json, JsonObject, Position } from './types/data.js';
export type { RunEvent } from './types/events.js';
export type {
  Data,
  Document,
  PlanPlaybookOptions,
  PlaybookOptions,
  ProjectOptions,
  Report,
  RunModuleOptions,
  RunOptions,
  RunPlaybookOptions,
  SettingsOptions,
  Variables,
} from './types/options.js';
export type {
  Plan,
  PlanAnswer,
  PlanChange,
  PlanCounts,
  PlanGroup,
  PlanHost,
  PlanResult,
  PlanTask,
  Verdict,
} from './types/plan.js';
export type { Play, PlayTask } from './types/plays.js';
export type {
  FilterDefinition,
  Host,
  LookupDefinition,
  ModuleContext,
  ModuleDefinition,
  ModuleResult,
  ParamSpec,
} from './types/plugins.js';
export type { HostKey, Prompts, Question } from './types/prompts.js';
export type {
  Counts,
  HostResult,
  ItemResult,
  Outcome,
  RunResult,
  Status,
  Task,
  TaskFault,
  TaskResult,
} from './types/results.js';
export type { Run } from './types/run.js';
export { isVault, type OpenVaultOptions, openVault, type Vault } from './vault.js';
