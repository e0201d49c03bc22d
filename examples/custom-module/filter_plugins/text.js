export default [
  {
    name: 'slug',
    input: { type: 'str' },
    params: { separator: { default: '-' } },
    apply: (text, { separator }) => (text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? []).join(separator),
  },
];
