import { isIPv6 } from 'node:net';

export interface Address {
  readonly host: string;
  readonly port: number | undefined;
}

/** Splits `host:port` or `[IPv6]:port`. Colons in a range or a bare IPv6 address do not start a port. */
export function parseAddress(text: string): Address {
  const [, bracketed = '', bracketedPort] = /^\[(.+)\]:(\d+)$/.exec(text) ?? [];
  if (isIpv6Address(bracketed.replace(/\[(\w+):[^\]]*\]/g, '$1')) || /^[\w.-]+$/.test(bracketed)) {
    return { host: bracketed, port: Number(bracketedPort) };
  }
  const [, host, port] = /^((?:[^:[\]]|\[[^\]]*\])+):(\d+)$/.exec(text) ?? [];
  return host === undefined ? { host: text, port: undefined } : { host, port: Number(port) };
}

/** Node compiles a large pattern on first use, which would slow the start of every run. */
export function isIpv6Address(text: string): boolean {
  return text.includes(':') && isIPv6(text);
}
