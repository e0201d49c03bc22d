import { parseJson, type Value, ValueError } from '@tsible/core/module';

/** `undefined` if the text is not JSON. */
export function jsonIn(text: string): Value | undefined {
  try {
    return parseJson(text);
  } catch (error) {
    if (error instanceof ValueError) return undefined;
    throw error;
  }
}
