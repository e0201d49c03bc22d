export type EnvironmentVariables = Readonly<Record<string, string | undefined>>;

/** Replaces `$NAME` and `${NAME}`. One that is not set stays as it is written. */
export function expandVariables(text: string, env: EnvironmentVariables): string {
  return text.replace(/\$(\w+)|\$\{(\w+)\}/g, (whole, bare?: string, braced?: string) => {
    const name = bare ?? braced ?? '';
    return (Object.hasOwn(env, name) ? env[name] : undefined) ?? whole;
  });
}

/** In a name that Ansible seeks along a search path, variables count only if it starts at `/` or `~`. */
export function expandIfRooted(name: string, env: EnvironmentVariables): string {
  return /^[/~]/.test(name) ? expandVariables(name, env) : name;
}
