import {
  bindArguments,
  type Dict,
  type ModuleContext,
  type Params,
  type ParamValues,
  param,
} from '@tsible/core/module';

/** Each may also come from the target's environment, as `K8S_AUTH_` and its name. */
export const accessParams = {
  kubeconfig: param.raw(),
  context: param.str(),
  host: param.str(),
  api_key: param.str({ secret: true }),
  username: param.str(),
  password: param.str({ secret: true }),
  validate_certs: param.bool({ aliases: ['verify_ssl'] }),
  ca_cert: param.path({ aliases: ['ssl_ca_cert'] }),
  client_cert: param.path({ aliases: ['cert_file'] }),
  client_key: param.path({ aliases: ['key_file'] }),
  proxy: param.str(),
  no_proxy: param.str(),
  impersonate_user: param.str(),
  impersonate_groups: param.list(param.str()),
};

export const waitParams = {
  wait: param.bool({ default: false }),
  wait_condition: param.dict(),
  wait_sleep: param.int({ default: 5 }),
  wait_timeout: param.int({ default: 120 }),
};

export const commonParams = {
  ...accessParams,
  api_version: param.str({ default: 'v1', aliases: ['api', 'version'] }),
  name: param.str(),
  namespace: param.str(),
  label_selectors: param.list(param.str(), { default: [], nullable: true }),
  hidden_fields: param.list(param.str(), { default: [], nullable: true }),
  ...waitParams,
};

export const k8sParams = {
  ...commonParams,
  kind: param.str(),
  state: param.choice(['present', 'absent', 'patched'], { default: 'present' }),
  resource_definition: param.raw({ aliases: ['definition', 'inline'] }),
  src: param.path(),
  template: param.raw(),
  generate_name: param.str(),
  append_hash: param.bool({ default: false }),
  force: param.bool({ default: false }),
  apply: param.bool({ default: false }),
  server_side_apply: param.dict(),
  merge_type: param.list(param.choice(['merge', 'strategic-merge'])),
  delete_all: param.bool({ default: false, aliases: ['all'] }),
  delete_options: param.dict(),
  continue_on_error: param.bool({ default: false }),
};

export const UNIMPLEMENTED = ['persist_config', 'proxy_headers'];
export const GROUPS = ['kubernetes.core.k8s', 'community.kubernetes.k8s', 'k8s'];

export type AccessContext = ModuleContext<typeof accessParams>;
export type WaitContext = ModuleContext<typeof waitParams>;
export type K8sContext = ModuleContext<typeof k8sParams>;

/** Checks the keys of an option that is a dictionary, as those of a task are checked. */
export async function suboptions<P extends Params>(
  context: Pick<AccessContext, 'host' | 'warn'>,
  name: string,
  params: P,
  given: Dict,
): Promise<ParamValues<P>> {
  return (await bindArguments({ name, params, checkMode: true }, given, context)).params as ParamValues<P>;
}
