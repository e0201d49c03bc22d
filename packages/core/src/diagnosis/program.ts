import { type Cause, field } from './failure.js';
import programHeaderScript from './program-header.sh';

/** ELF's numbers for CPUs, each with what `uname -m` says on a host that runs its programs; the usual name first. */
const CPUS: Readonly<Record<number, readonly string[]>> = {
  3: ['i686', 'i386', 'x86_64'],
  21: ['ppc64', 'ppc64le'],
  22: ['s390x'],
  40: ['arm', 'armv6l', 'armv7l', 'armv8l'],
  62: ['x86_64'],
  183: ['aarch64', 'arm64'],
  243: ['riscv64'],
  258: ['loongarch64'],
};

/** The error as tsible, dash and bash word it, and busybox, which treats the file as a script. */
const REFUSAL =
  /Exec format error: '(.+)'|([^\s:]+): (?:cannot execute binary file|Exec format error|line 1: (?:.ELF|syntax error: un))/;

export const foreignProgram: Cause = {
  name: 'foreign-program',
  symptoms: REFUSAL,
  async examine({ text, host, args }) {
    const [, quoted, bare = ''] = REFUSAL.exec(text) ?? [];
    const { stdoutBytes } = await host.script(programHeaderScript, [quoted ?? bare], { cwd: field(args, 'chdir') });
    const [lines = '', cpu = '', path] = /^(.*)\n(.*)\n/.exec(stdoutBytes.toString('latin1')) ?? [];
    if (path === undefined) return undefined;
    const [name, head] = [Buffer.from(path, 'latin1').toString(), stdoutBytes.subarray(lines.length)];
    if (head.length < 20 || head.toString('latin1', 0, 4) !== '\x7fELF')
      return text.includes('format error') ? otherFormat(name, head) : undefined;
    const number = head[5] === 2 ? head.readUInt16BE(18) : head.readUInt16LE(18);
    if (CPUS[number]?.includes(cpu)) return undefined;
    return `${name} is built for ${CPUS[number]?.[0] ?? `the CPU numbered ${number} in ELF`}, and this host is ${cpu}. Choose the download by ansible_facts.architecture.`;
  },
};

function otherFormat(name: string, head: Buffer): string | undefined {
  const start = head.toString('latin1');
  if (start === '') return `${name} is empty.`;
  if (/^(?:[\xce\xcf]\xfa\xed\xfe|\xca\xfe\xba\xbe)/.test(start)) return `${name} is a program for macOS.`;
  if (start.startsWith('\x1f\x8b')) return `${name} is a gzip archive, not yet unpacked.`;
  if (/^\s*</.test(start)) return `${name} is a web page, as a download that went wrong may leave.`;
  return start.startsWith('#!') ? undefined : `${name} is neither a Linux program nor a script that starts with #!.`;
}
