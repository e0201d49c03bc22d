import { type ParamValues, param } from '@tsible/core/module';

export const userParams = {
  name: param.str({ required: true, aliases: ['user'] }),
  state: param.choice(['absent', 'present'], { default: 'present' }),
  uid: param.int(),
  uid_min: param.int(),
  uid_max: param.int(),
  non_unique: param.bool({ default: false }),
  system: param.bool({ default: false }),
  local: param.bool({ default: false }),
  group: param.str(),
  groups: param.list(param.str()),
  append: param.bool({ default: false }),
  comment: param.str(),
  shell: param.path(),
  seuser: param.str(),
  home: param.path(),
  create_home: param.bool({ default: true, aliases: ['createhome'] }),
  move_home: param.bool({ default: false }),
  skeleton: param.str(),
  umask: param.str(),
  force: param.bool({ default: false }),
  remove: param.bool({ default: false }),
  password: param.str({ secret: true }),
  update_password: param.choice(['always', 'on_create'], { default: 'always' }),
  password_lock: param.bool(),
  expires: param.float(),
  password_expire_min: param.int(),
  password_expire_max: param.int(),
  password_expire_warn: param.int(),
  password_expire_account_disable: param.int(),
  generate_ssh_key: param.bool({ default: false }),
  ssh_key_type: param.str({ default: 'rsa' }),
  ssh_key_bits: param.int(),
  ssh_key_file: param.path(),
  ssh_key_comment: param.str(),
  ssh_key_passphrase: param.str({ secret: true }),
};

export type UserParams = ParamValues<typeof userParams>;

export function supplementaryGroups({ groups }: UserParams): string[] | undefined {
  return groups?.flatMap((entry) => entry.split(',')).flatMap((entry) => entry.trim() || []);
}

/** Relative to the home, unless it is absolute. */
export function sshKeyFile({ ssh_key_file, ssh_key_type }: UserParams): string {
  return ssh_key_file || `.ssh/id_${ssh_key_type}`;
}

export function sshKeyPath(params: UserParams, { home }: { readonly home: string }): string {
  const file = sshKeyFile(params);
  return file.startsWith('/') ? file : `${home.replace(/\/$/, '')}/${file}`;
}
