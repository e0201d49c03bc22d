import { type Dict, isVariableName, ModuleError, type Raw, toText, VARIABLE_NAME_HINT } from '@tsible/core/module';

export function checkVariableNames(vars: Dict<Raw>): void {
  const invalid = vars.keys().find((name) => !isVariableName(name));
  if (invalid !== undefined)
    throw new ModuleError('variable-name', `Invalid variable name '${toText(invalid)}'.`, { hint: VARIABLE_NAME_HINT });
}
