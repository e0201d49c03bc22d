import { type ModuleContext, param } from '@tsible/core/module';

export const gitParams = {
  repo: param.str({ required: true, aliases: ['name'] }),
  dest: param.path(),
  version: param.str({ default: 'HEAD' }),
  remote: param.str({ default: 'origin' }),
  refspec: param.str(),
  reference: param.str(),
  depth: param.int(),
  force: param.bool({ default: false }),
  clone: param.bool({ default: true }),
  update: param.bool({ default: true }),
  bare: param.bool({ default: false }),
  single_branch: param.bool({ default: false }),
  recursive: param.bool({ default: true }),
  track_submodules: param.bool({ default: false }),
  verify_commit: param.bool({ default: false }),
  gpg_allowlist: param.list(param.str(), { default: [], aliases: ['gpg_whitelist'] }),
  accept_hostkey: param.bool(),
  accept_newhostkey: param.bool(),
  key_file: param.path(),
  ssh_opts: param.str(),
  executable: param.path(),
  umask: param.raw(),
  archive: param.path(),
  archive_prefix: param.str(),
  separate_git_dir: param.path(),
};

export type GitContext = ModuleContext<typeof gitParams>;
