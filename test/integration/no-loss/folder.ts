import { execFileSync } from 'node:child_process';
import { localHost, runModule } from '@tsible/core/testing';
import { builtinModules } from '@tsible/modules';
import { onTestFinished } from 'vitest';
import { project } from '../../support/project.js';

/** A folder that `script` has filled, and ways to run shell text and modules in it. Programs in its `bin` come first. */
export function openFolder(script, environment = {}) {
  const { folder } = project({});
  const env = { ...process.env, HOME: folder, ...environment };
  const shell = (text) => execFileSync('sh', ['-ec', text], { cwd: folder, env, encoding: 'utf8', stdio: 'pipe' });
  shell(`mkdir bin tmp; ${script}`);
  const host = localHost({
    directory: folder,
    environment: { HOME: folder, PATH: `${folder}/bin:${process.env.PATH}`, TMPDIR: `${folder}/tmp`, ...environment },
  });
  onTestFinished(() => host.close());
  const run = (name, params, options = {}) =>
    runModule(
      builtinModules.find((module) => module.name.endsWith(`.${name}`)),
      { host, params, ...options },
    );
  return { folder, host, shell, run };
}
