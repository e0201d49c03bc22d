// Keeps the password of an HTTP URL out of the process list. git gets it from its environment, through a credential helper.
import { unescape as percentDecode } from 'node:querystring';

const WITH_PASSWORD = /^(https?:\/\/)([^/:@]*):([^/]*)@([^/]+)/;
const HELPER = `!f() { printf 'username=%s\\npassword=%s\\n' "$TSIBLE_GIT_USER" "$TSIBLE_GIT_PASSWORD"; }; f`;

export function withoutCredentials(url: string): string {
  return url.replace(WITH_PASSWORD, '$1$4');
}

/** `inherited` holds the settings that the environment already gives git. */
export function credentialEnvironment(url: string, inherited: string | undefined): Record<string, string> {
  const [start, scheme, user = '', password = '', server] = WITH_PASSWORD.exec(url) ?? [];
  if (start === undefined) return {};
  const origin = `${scheme}${server}`;
  // The first setting is for the URL in the clone's own settings, and the second turns off any other helper.
  const settings = [
    `url.${origin}.insteadOf=${start}`,
    `credential.${origin}.helper=`,
    `credential.${origin}.helper=${HELPER}`,
  ];
  const quoted = settings.map((setting) => `'${setting.replaceAll("'", "'\\''")}'`);
  return {
    GIT_CONFIG_PARAMETERS: [...(inherited ? [inherited] : []), ...quoted].join(' '),
    TSIBLE_GIT_USER: percentDecode(user),
    TSIBLE_GIT_PASSWORD: percentDecode(password),
  };
}

/** A clone's `config` text, with the remote's URL replaced by the full one, including credentials. */
export function withStoredCredentials(config: string, remote: string, url: string): string {
  const value = /[#;"\\]/.test(url) ? `"${url.replace(/["\\]/g, '\\$&')}"` : url;
  const sections = config.split(/^(?=\[)/m);
  const edit = (section: string): string => section.replace(/(?<=^\s*url = ).*/m, () => value);
  return sections.map((section) => (section.startsWith(`[remote "${remote}"]`) ? edit(section) : section)).join('');
}
