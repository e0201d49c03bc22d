const RESERVED = ['true', 'false', 'none', 'True', 'False', 'None', 'not'];

export const VARIABLE_NAME_HINT =
  'A name has only ASCII letters, digits and underscores, and does not start with a digit.';

/** Whether a template could refer to a variable of this name. */
export function isVariableName(name: unknown): name is string {
  return typeof name === 'string' && /^[A-Za-z_]\w*$/.test(name) && !RESERVED.includes(name);
}
