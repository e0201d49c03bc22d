import { type ActionContext, param } from '@tsible/core/module';

export const synchronizeParams = {
  src: param.str({ required: true }),
  dest: param.str({ required: true }),
  dest_port: param.int(),
  mode: param.choice(['pull', 'push'], { default: 'push' }),
  archive: param.bool({ default: true }),
  recursive: param.bool(),
  links: param.bool(),
  perms: param.bool(),
  times: param.bool(),
  owner: param.bool(),
  group: param.bool(),
  checksum: param.bool({ default: false }),
  compress: param.bool({ default: true }),
  copy_links: param.bool({ default: false }),
  delay_updates: param.bool({ default: true }),
  delete: param.bool({ default: false }),
  dirs: param.bool({ default: false }),
  existing_only: param.bool({ default: false }),
  partial: param.bool({ default: false }),
  link_dest: param.list(param.str(), { default: [], nullable: true }),
  private_key: param.str(),
  rsync_opts: param.list(param.str(), { default: [] }),
  rsync_path: param.str(),
  rsync_timeout: param.int({ default: 0 }),
  set_remote_user: param.bool({ default: true }),
  ssh_connection_multiplexing: param.bool({ default: false }),
  use_ssh_args: param.bool({ default: false }),
  verify_host: param.bool({ default: false }),
};

export type SynchronizeContext = ActionContext<typeof synchronizeParams>;
