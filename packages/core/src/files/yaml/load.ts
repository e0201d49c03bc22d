import { ParseError, Position, type Source, TsibleError, ValueError } from '../../errors/index.js';
import { parseJson, type Raw, type Value } from '../../values/index.js';
import { Builder, type YamlHandlers } from './builder.js';
import { parseDocuments } from './documents.js';

/** The one document of a YAML text; `null` if it is empty. */
export function loadYaml(source: Source, meaning: YamlHandlers): Raw {
  const [document, second] = parseDocuments(source);
  if (second !== undefined) {
    throw new ParseError('yaml-syntax', 'Invalid YAML: a second document starts here, and a file may hold only one.', {
      position: new Position(source, second.range[0]),
      hint: "Remove this '---' line.",
    });
  }
  return new Builder(source, meaning).build(document?.contents ?? null);
}

const DATA: YamlHandlers = {
  text: (text) => text,
  vault: (ciphertext) => ciphertext,
  duplicateKey: () => {},
  suspect: () => {},
};

/** Every document of a text that is only data, such as the input of `from_yaml`. None of it is a template. */
export function parseYamlData(text: string): Value[] {
  const source = { path: '<text>', text: text.replace(/^\ufeff/, '').replace(/\r\n?/g, '\n') };
  try {
    return parseDocuments(source).map(({ contents }) => new Builder(source, DATA).build(contents) as Value);
  } catch (error) {
    if (!(error instanceof ParseError)) throw error;
    const { line, column } = error.position?.locate() ?? { line: 1, column: 1 };
    throw new ValueError(
      'invalid-yaml',
      `${error.message.replace(/\.$/, '')}, at line ${line}, column ${column} of the text.`,
    );
  }
}

/** Ansible tries JSON first, so `{"a": 1e3}` holds a float where YAML would read text. */
export function parseIfJson(text: string): Value | undefined {
  if (!/^\s*[[{]/.test(text)) return undefined;
  try {
    return parseJson(text);
  } catch (error) {
    // Text that is nested too deeply fails as YAML too, and that parser reports the position.
    if (error instanceof TsibleError) return undefined;
    throw error;
  }
}
