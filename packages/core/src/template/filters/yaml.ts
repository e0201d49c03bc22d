import { ValueError } from '../../errors/index.js';
import { arg, defineFilter } from '../define.js';

export const fromYaml = defineFilter({
  name: 'ansible.builtin.from_yaml',
  input: arg.any(),
  apply(text, _, { environment }) {
    if (typeof text !== 'string') return text;
    const [document = null, ...others] = environment.parseYaml(text);
    if (others.length === 0) return document;
    throw new ValueError('several-documents', 'the text holds several documents', { hint: 'Use from_yaml_all.' });
  },
});

export const fromYamlAll = defineFilter({
  name: 'ansible.builtin.from_yaml_all',
  input: arg.any(),
  apply: (text, _, { environment }) => (typeof text === 'string' ? environment.parseYaml(text) : (text ?? [])),
});
