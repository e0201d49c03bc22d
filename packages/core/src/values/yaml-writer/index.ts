export { toYaml, type YamlStyle, yamlMembers } from './emitter.js';
