// What the library is built from. The package is private: none of this is a released interface.
export { sitePackagesRoots } from './bridge/index.js';
export {
  describeSettings,
  keysOfSetting,
  loadSettings,
  SETTINGS,
  SETTINGS_WITHOUT_EFFECT,
  type SettingDescription,
  type Settings,
} from './config/index.js';
export * from './engine/index.js';
export {
  type EventListener,
  type Fault,
  faultOf,
  maskEvent,
  maskFault,
  maskValue,
  type PlanRecord,
  type ResultEvent,
  type RunEvent,
  type TaskInfo,
} from './events/index.js';
export { encryptVault, isVault, type Keyring, type VaultSecret } from './files/index.js';
export { createConnections } from './host/index.js';
export { type InventoryHost, parseSlice } from './inventory/index.js';
export { KEYWORDS, META_ACTIONS, type Playbook } from './playbook/index.js';
export * from './report/index.js';
export {
  arg,
  builtinPlugins,
  defineAsyncLookup,
  defineFilter,
  type Filter,
  type Lookup,
  withFinishedData,
} from './template/index.js';
export { abortable } from './transport/index.js';
export { INVENTORY_PRECEDENCE, MAGIC_VARIABLES, PRECEDENCE, type RankedDefinition, scopeAt } from './vars/index.js';

/** No run needs it, so it is not loaded with the rest. */
export const importGalaxy = (): Promise<typeof import('./galaxy/index.js')> => import('./galaxy/index.js');
