export { toYaml, type YamlStyle, yamlMembers } from './emitter.js';
export { VaultText } from './vault-text.js';
