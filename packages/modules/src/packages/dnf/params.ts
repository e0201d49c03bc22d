import { type ParamValues, param } from '@tsible/core/module';
import { PACKAGE_STATES } from '../converge.js';

export const dnfParams = {
  name: param.list(param.str(), { aliases: ['pkg'] }),
  state: param.choice(PACKAGE_STATES),
  list: param.str(),
  use_backend: param.choice(['auto', 'dnf', 'dnf4', 'dnf5', 'yum', 'yum4'], { default: 'auto' }),
  update_cache: param.bool({ default: false, aliases: ['expire-cache'] }),
  update_only: param.bool({ default: false }),
  autoremove: param.bool({ default: false }),
  allow_downgrade: param.bool({ default: false }),
  allowerasing: param.bool({ default: false }),
  best: param.bool(),
  nobest: param.bool(),
  bugfix: param.bool({ default: false }),
  security: param.bool({ default: false }),
  skip_broken: param.bool({ default: false }),
  cacheonly: param.bool({ default: false }),
  conf_file: param.str(),
  installroot: param.str({ default: '/' }),
  releasever: param.str(),
  enablerepo: param.list(param.str()),
  disablerepo: param.list(param.str()),
  enable_plugin: param.list(param.str()),
  disable_plugin: param.list(param.str()),
  exclude: param.list(param.str()),
  disable_excludes: param.str(),
  disable_gpg_check: param.bool({ default: false }),
  install_weak_deps: param.bool({ default: true }),
  download_only: param.bool({ default: false }),
  download_dir: param.str(),
  sslverify: param.bool({ default: true }),
  validate_certs: param.bool({ default: true }),
  // Without it, dnf waits for its lock for as long as it takes.
  lock_timeout: param.int(),
};

export type DnfParams = ParamValues<typeof dnfParams>;
