import { type ModuleContext, type ParamValues, param } from '@tsible/core/module';
import { PACKAGE_STATES } from '../converge.js';

export const aptParams = {
  name: param.list(param.str(), { aliases: ['package', 'pkg'] }),
  state: param.choice([...PACKAGE_STATES, 'build-dep', 'fixed'], { default: 'present' }),
  deb: param.path(),
  upgrade: param.choice(['dist', 'full', 'no', 'safe', 'yes'], { default: 'no' }),
  update_cache: param.bool({ aliases: ['update-cache'] }),
  update_cache_retries: param.int({ default: 5 }),
  update_cache_retry_max_delay: param.int({ default: 12 }),
  cache_valid_time: param.int({ default: 0 }),
  default_release: param.str({ aliases: ['default-release'] }),
  install_recommends: param.bool({ aliases: ['install-recommends'] }),
  purge: param.bool({ default: false }),
  force: param.bool({ default: false }),
  only_upgrade: param.bool({ default: false }),
  autoremove: param.bool({ default: false }),
  autoclean: param.bool({ default: false }),
  clean: param.bool({ default: false }),
  fail_on_autoremove: param.bool({ default: false }),
  allow_unauthenticated: param.bool({ default: false, aliases: ['allow-unauthenticated'] }),
  allow_downgrade: param.bool({ default: false, aliases: ['allow-downgrade', 'allow_downgrades', 'allow-downgrades'] }),
  allow_change_held_packages: param.bool({ default: false }),
  dpkg_options: param.str({ default: 'force-confdef,force-confold' }),
  policy_rc_d: param.int(),
  lock_timeout: param.int({ default: 60 }),
  // These two are accepted and have no effect: apt-get is always used, and Python's apt library never.
  force_apt_get: param.bool(),
  auto_install_module_deps: param.bool(),
};

export type AptParams = ParamValues<typeof aptParams>;
export type AptContext = ModuleContext<typeof aptParams>;
