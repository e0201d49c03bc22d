import { openKeyring, Project, scopeAt } from '@tsible/core';
import { OMIT, Position, trust } from '@tsible/core/module';
import { engineVariables, publicData } from './boundary/data.js';
import { PROJECT_OPTIONS } from './boundary/options.js';
import { check, shape } from './boundary/shapes.js';
import { hostNamed } from './session/hosts.js';
import { projectOptions } from './session/project.js';
import { inSession } from './session/session.js';
import type { Json } from './types/data.js';
import type { ProjectOptions, Variables } from './types/options.js';

export interface RenderOptions extends ProjectOptions {
  /** An inventory host whose variables the template can also use. */
  readonly host?: string | undefined;
}

/** Renders a template as a playbook would. A template that is a single `{{ }}` returns its value, of any type. */
export function renderTemplate(
  template: string,
  variables: Variables = {},
  options: RenderOptions = {},
): Promise<Json> {
  return inSession(options, { ...PROJECT_OPTIONS, host: shape.text }, async (session) => {
    check(template, shape.required(shape.text), 'template');
    check(variables, shape.object, 'variables');
    const own = engineVariables(variables, 'variables');
    const given = await projectOptions(session, options);
    const project = new Project({ ...given, extraVars: [...(given.extraVars ?? []), own] }, await openKeyring(given));
    await project.addConfiguredPlugins();
    if (options.host !== undefined || options.inventory !== undefined) await project.readInventory();
    const host = options.host === undefined ? undefined : hostNamed(project, options.host);
    await project.variables.runVarsPlugins([given.settings.playbookDirectory ?? given.cwd], host);
    const scope = scopeAt({
      sources: project.variables,
      directory: given.settings.playbookDirectory ?? given.cwd,
      host,
    });
    const source = trust(template, new Position({ path: '<template>', text: template }, 0));
    const value = await project.templar.render(source, { scope, searchPath: [given.cwd] });
    return value === OMIT ? null : publicData(value);
  });
}
