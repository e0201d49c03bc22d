// What the commands are built from. The package is private: none of this is a released interface.
export { loadSettings, SETTINGS, SETTINGS_WITHOUT_EFFECT, type Settings } from './config/index.js';
export * from './engine/index.js';
export { didYouMean, ParseError, reasonOf, TsibleError, UsageError } from './errors/index.js';
export { type EventListener, faultOf, type ResultEvent, type RunEvent } from './events/index.js';
export { encryptVault, isVault, Keyring, readBytes, readPasswordFile, type VaultSecret } from './files/index.js';
export type { Group, InventoryHost } from './inventory/index.js';
export type { Module } from './module/index.js';
export { KEYWORDS, META_ACTIONS, type Playbook } from './playbook/index.js';
export * from './report/index.js';
export {
  compareText,
  Dict,
  repr,
  splitShellWords,
  toJson,
  toText,
  toYaml,
  type Value,
  withoutBuiltin,
} from './values/index.js';
export { INVENTORY_PRECEDENCE, MAGIC_VARIABLES, PRECEDENCE } from './vars/index.js';
