import { type ActionContext, param } from '@tsible/core/module';

export const pipParams = {
  name: param.list(param.str()),
  version: param.str(),
  requirements: param.str(),
  state: param.choice(['absent', 'forcereinstall', 'latest', 'present'], { default: 'present' }),
  extra_args: param.str(),
  editable: param.bool({ default: false }),
  chdir: param.path(),
  executable: param.path(),
  umask: param.str(),
  break_system_packages: param.bool({ default: false }),
  virtualenv: param.path(),
  virtualenv_command: param.path({ default: 'virtualenv' }),
  virtualenv_python: param.str(),
  virtualenv_site_packages: param.bool({ default: false }),
};

export type PipContext = ActionContext<typeof pipParams>;
