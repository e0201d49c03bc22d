// What the commands need beyond the public interface. The package `tsible` does not export it.
export { buildCollection, listInstalled } from './galaxy.js';
export { pluginNames } from './plugins.js';
export { pythonText, type SettingDescription, settingDescriptions, yamlText } from './settings.js';
