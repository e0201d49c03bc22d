import { isIP } from 'node:net';
import type { Host } from '../host/index.js';
import dnsmasqOptionsScript from './dnsmasq-options.sh';
import { addressOf, type Cause, type Failure, linesOf } from './failure.js';
import resolveNameScript from './resolve-name.sh';
import yumRepositoriesScript from './yum-repositories.sh';

const NAMED =
  /(?:Could not resolve(?: host(?:name)?| proxy)?|failure resolving|resolve host address|bad address|dial \w+: lookup|ENOTFOUND|EAI_AGAIN):? ['‘]?([\w-]+(?:\.[\w-]+)*)/i;

/** dnf and yum name only the repository. */
const REPOSITORY =
  /Failed to download metadata for repo '(.+?)'|valid baseurl for repo: ([^/\s]+)|Could not contact any CDS load balancers/;

const SIGNS =
  /Temporary failure in name resolution|Name or service not known|Name does not resolve|Couldn't resolve host|no such host/;

export const unresolvedName: Cause = {
  name: 'unresolved-name',
  symptoms: new RegExp([NAMED, REPOSITORY, SIGNS].map(({ source }) => source).join('|'), 'i'),
  async examine(failure) {
    const name = await suspectOf(failure);
    if (name === undefined || isIP(name) !== 0) return undefined;
    const [resolver, addresses] = await failure.host.runAll([
      { argv: ['cat', '/etc/resolv.conf'] },
      { argv: ['ip', '-o', 'addr'] },
    ]);
    // One short try, since a silent nameserver would be awaited for most of a minute.
    const { rc } = await failure.host.script(resolveNameScript, [name], {
      env: { RES_OPTIONS: 'timeout:1 attempts:1' },
    });
    if (rc !== 2) return undefined;
    const servers = resolver?.stdout.match(/(?<=^nameserver[ \t]+)\S+/gm)?.slice(0, 3) ?? [];
    const lead = `${name} does not resolve on this host.`;
    if (servers.length === 0) return `${lead} Its /etc/resolv.conf names no nameserver.`;
    const isOwn = (server: string): boolean =>
      /^127\.|^::1$/.test(server) || (addresses?.stdout.includes(` ${server}/`) ?? false);
    const asked = `${lead} It asked the nameserver${servers.length === 1 ? '' : 's'} ${servers.join(', ')}, from /etc/resolv.conf`;
    if (!servers.every(isOwn)) return `${asked}.`;
    return `${asked}, which is this host itself.${(await lacksUpstream(failure.host)) ? ' Its dnsmasq has no-resolv, and no upstream server.' : ''}`;
  },
};

async function suspectOf(failure: Failure): Promise<string | undefined> {
  const repository = REPOSITORY.exec(failure.text);
  if (repository === null)
    return NAMED.exec(failure.text)?.[1] ?? addressOf(failure, SIGNS)?.hostname.replace(/^\[|]$/g, '');
  const id = repository[1] ?? repository[2];
  const sections = (await failure.host.script(yumRepositoriesScript)).stdout.split(/^(?=\[)/m);
  const own = sections.find((text) =>
    id === undefined ? !/^enabled\s*=\s*0/m.test(text) : text.startsWith(`[${id}]`),
  );
  return /^(?:baseurl|mirrorlist|metalink)\s*=\s*\w+:\/\/(?:[^/@\s]*@)?([\w.-]+)/m.exec(own ?? '')?.[1];
}

async function lacksUpstream(host: Host): Promise<boolean> {
  const options = linesOf((await host.script(dnsmasqOptionsScript)).stdout).map((line) =>
    line.replace(/^--/, '').trim(),
  );
  const has = (pattern: RegExp): boolean => options.some((option) => pattern.test(option));
  return has(/^running$/) && has(/^(?:no-resolv|-R)$/) && !has(/^(?:server=(?!\/)|servers-file|-S)/);
}
