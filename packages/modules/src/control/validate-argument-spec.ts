import {
  asWritten,
  type Controller,
  convert,
  Dict,
  defineAction,
  OMIT,
  param,
  type Raw,
  toText,
} from '@tsible/core/module';
import { specErrors } from './argument-spec.js';

export const validateArgumentSpec = defineAction({
  name: 'ansible.builtin.validate_argument_spec',
  checkMode: true,
  variablesOption: 'argument_spec',
  controllerOnly: true,
  params: {
    argument_spec: param.unrendered({ required: true }),
    provided_arguments: param.dict(),
    validate_args_context: param.dict(),
  },
  async run({ params, controller }) {
    const spec = convert.dict(await controller.render(withoutProse(params.argument_spec)));
    const values = new Dict([...(await variablesIn(spec, controller)), ...(params.provided_arguments ?? [])]);
    const errors = specErrors(spec, values);
    const validate_args_context = params.validate_args_context ?? {};
    if (errors.length === 0) return { msg: 'The arg spec validation passed', validate_args_context };
    const msg = `Validation of arguments failed:\n${errors.join('\n')}`;
    return { failed: true, msg, argument_errors: errors, argument_spec_data: spec, validate_args_context };
  },
});

async function variablesIn(spec: Dict, controller: Controller): Promise<Dict> {
  const values = new Dict();
  for (const name of spec.keys()) {
    const value = await controller.variable(toText(name));
    if (value !== undefined && value !== OMIT) values.set(name, value);
  }
  return values;
}

/** Descriptions and defaults often quote templates that cannot be rendered here, and neither decides the outcome. */
function withoutProse(options: Raw): Raw {
  if (!(options instanceof Dict)) return options;
  const strip = (spec: Raw): Raw =>
    spec instanceof Dict
      ? new Dict<Raw>(
          Array.from(spec, ([key, value]) => [
            key,
            key === 'options'
              ? withoutProse(value)
              : key === 'description' || key === 'default'
                ? asWritten(value)
                : value,
          ]),
        )
      : spec;
  return new Dict<Raw>(Array.from(options, ([name, spec]) => [name, strip(spec)]));
}
