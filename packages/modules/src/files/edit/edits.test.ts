import fc from 'fast-check';
import { expect, test } from 'vitest';
import { editBlock } from './block-edit.js';
import { ensureLine, removeLines } from './line-edits.js';
import { replaceText } from './replace-edit.js';

const markers = { begin: '# B', end: '# E' };
const anyText = fc.array(fc.constantFrom('a', 'k=1', '\n', '\r\n', '[s]', '')).map((pieces) => pieces.join(''));
const anchors = fc.constantFrom({}, { insertafter: '^a' }, { insertbefore: 's' }, { insertbefore: 'BOF' });

test('a second run of lineinfile changes nothing', () => {
  const settles = fc.property(
    anyText,
    anchors,
    fc.constantFrom(undefined, '^k='),
    fc.boolean(),
    (text, anchor, regexp, firstmatch) => {
      const placement = { ...anchor, regexp, firstmatch, line: 'k=2' };
      const once = ensureLine(text, placement).text;
      expect(ensureLine(once, placement)).toEqual({ text: once, message: '' });
    },
  );
  fc.assert(settles, { seed: 1, numRuns: 500 });
});

test('a second run of blockinfile changes nothing', () => {
  const settles = fc.property(anyText, anchors, fc.boolean(), (text, anchor, gaps) => {
    const edit = { ...markers, ...anchor, block: 'x\ny', prepend_newline: gaps, append_newline: gaps };
    const once = editBlock(text, edit);
    expect(editBlock(once, edit)).toBe(once);
  });
  fc.assert(settles, { seed: 1, numRuns: 500 });
});

test('a line or a block that is there with CRLF is left alone', () => {
  expect(ensureLine('a=1\r\n', { regexp: '^a=1$', line: 'a=1' }).text).toBe('a=1\r\n');
  expect(editBlock('# B\r\nx\r\n# E\r\n', { ...markers, block: 'x' })).toBe('# B\r\nx\r\n# E\r\n');
});

test('$ matches before CRLF, and a pattern that names CR sees it', () => {
  expect(removeLines('a\r\nb\r\n', { regexp: '^a$' })).toEqual({ text: 'b\r\n', found: 1 });
  expect(replaceText('a\r\nb\r\n', { regexp: 'a$', replace: 'x\\ny' }).text).toBe('x\r\ny\r\nb\r\n');
  expect(replaceText('a\r\nb\r\n', { regexp: '\\r$', replace: '' }).text).toBe('a\nb\n');
});

test('a byte order mark stays first and hides no match', () => {
  expect(ensureLine('\ufeffa=1\n', { regexp: '^a=', line: 'a=2' }).text).toBe('\ufeffa=2\n');
  expect(ensureLine('\ufeffa\n', { insertbefore: 'BOF', line: 'top' }).text).toBe('\ufefftop\na\n');
  expect(replaceText('\ufeffa\n', { regexp: '^a', replace: 'b' }).text).toBe('\ufeffb\n');
});

test('removing a block that is not there adds no final newline', () => {
  expect(editBlock('last', { ...markers, block: '' })).toBe('last');
});
