import { createHash, randomBytes } from 'node:crypto';
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir, userInfo } from 'node:os';
import { basename, join } from 'node:path';
import fc from 'fast-check';
import { afterAll, describe, expect, onTestFinished, test } from 'vitest';
import { localHost } from '../testing/index.js';

const root = realpathSync(mkdtempSync(join(tmpdir(), 'tsible-shell-')));
afterAll(() => rmSync(root, { recursive: true }));

/** Each shell that this machine has, under the name `sh`, which is how a host starts it. */
const shells = ['sh', 'dash', 'bash', 'busybox']
  .filter((name) => existsSync(`/bin/${name}`))
  .filter((name, _at, names) => name !== 'sh' || !names.includes(basename(realpathSync('/bin/sh'))))
  .map((name) => {
    mkdirSync(join(root, name));
    symlinkSync(`/bin/${name}`, join(root, name, 'sh'));
    return [name, join(root, name, 'sh')];
  });

const isRunning = (pid) => existsSync(`/proc/${pid}`) && !/\) Z/.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));

describe.each(shells)('on %s', (_name, shellExecutable) => {
  function open(options = {}) {
    const directory = mkdtempSync(join(root, 'case-'));
    const host = localHost({ shellExecutable, directory, ...options });
    onTestFinished(() => host.close());
    return { host, directory };
  }

  test.each([true, false])('both streams and the exit code come back, with ownPipes %s', async (ownPipes) => {
    const { host } = open();
    const result = await host.run(['/bin/sh', '-c', 'printf "a\\0b"; printf err >&2; exit 143'], { ownPipes });
    expect(result).toMatchObject({ rc: 143, stdout: 'a\0b', stderr: 'err' });
    expect(host.roundTrips).toBe(1);
  });

  test('any argument and any input arrive as they were given', async () => {
    const { host } = open();
    const word = fc.string({ unit: fc.constantFrom(...'a -\n\t\'"\\$`*%;#~é\x01\x7f😀') });
    const property = fc.asyncProperty(fc.array(word), fc.uint8Array(), async (words, stdin) => {
      const { stdoutBytes } = await host.script('for word; do printf "%s\\0" "$word"; done; cat', words, { stdin });
      expect(stdoutBytes).toEqual(Buffer.concat([...words.map((text) => Buffer.from(`${text}\0`)), stdin]));
    });
    await fc.assert(property, { seed: 1, numRuns: 40 });
  });

  test.each([true, false])('large input arrives whole, with ownPipes %s', async (ownPipes) => {
    const { host } = open();
    const stdin = randomBytes(3_000_000);
    const { stdoutBytes } = await host.run(['cat'], { stdin, ownPipes });
    const digest = (bytes) => createHash('sha1').update(bytes).digest('hex');
    expect(digest(stdoutBytes)).toBe(digest(stdin));
  });

  test('input that the program leaves unread is not run as commands', async () => {
    const { host, directory } = open();
    const stdin = 'touch ran\n'.repeat(50_000);
    expect((await host.script('exit 3', [], { stdin })).rc).toBe(3);
    expect((await host.run(['echo', 'next'])).stdout).toBe('next\n');
    expect(existsSync(join(directory, 'ran'))).toBe(false);
  });

  test('the folder, environment and umask of one command do not reach the next', async () => {
    const { host, directory } = open({ environment: { TASK: 'task' } });
    const show = 'echo "$(pwd) $TASK $ONE $LEAK"; LEAK=1; umask 077';
    expect((await host.script(show, [], { cwd: '/', env: { ONE: "it's" } })).stdout).toBe("/ task it's \n");
    expect((await host.script(show)).stdout).toBe(`${directory} task  \n`);
    expect(Number.parseInt((await host.script('umask')).stdout, 8)).toBe(process.umask());
  });

  test('a program that cannot start gives its errno', async () => {
    const { host, directory } = open();
    writeFileSync(join(directory, 'plain'), 'echo hi\n');
    writeFileSync(join(directory, 'bare'), 'echo hi\n', { mode: 0o755 });
    writeFileSync(join(directory, 'crlf'), '#!/bin/sh\r\necho hi\r\n', { mode: 0o755 });
    const outcome = async (argv, options) => {
      const { rc, notStarted, stderr } = await host.run(argv, options);
      return [rc, notStarted, stderr];
    };
    expect(await outcome(['no-such-program'])).toEqual([2, 'program', '']);
    expect(await outcome(['no-such-program'], { ownPipes: false })).toEqual([2, 'program', '']);
    expect(await outcome(['./plain'])).toEqual([13, 'program', '']);
    expect(await outcome([directory])).toEqual([13, 'program', '']);
    expect(await outcome(['./crlf'])).toEqual([2, 'program', '']);
    expect(await outcome(['./bare'])).toEqual([8, 'program', '']);
    expect(await outcome(['bare'], { env: { PATH: `/nowhere:${directory}` } })).toEqual([8, 'program', '']);
    expect(await outcome(['true'], { cwd: 'nowhere' })).toEqual([2, 'cwd', '']);
    expect(await outcome(['/bin/sh', '-c', 'exit 127'])).toEqual([127, undefined, '']);
  });

  test.each([
    ['TERM', -15],
    ['KILL', -9],
  ])("SIG%s gives %i, and none of the shell's own text", async (name, rc) => {
    const { host } = open();
    expect(await host.run(['/bin/sh', '-c', `kill -${name} $$`])).toMatchObject({ rc, stdout: '', stderr: '' });
  });

  test('a syntax error in a script leaves the shell in service', async () => {
    const { host } = open();
    const before = await host.script('echo $$');
    expect((await host.script("if ' (")).rc).not.toBe(0);
    expect((await host.script('echo $$')).stdout).toBe(before.stdout);
  });

  test('/dev/stderr can be opened again without losing output', async () => {
    const { host } = open();
    expect((await host.run(['/bin/sh', '-c', 'echo a >&2; echo b >/dev/stderr'])).stderr).toBe('a\nb\n');
  });

  test('runAll runs every command in one round trip', async () => {
    const { host } = open();
    const results = await host.runAll([{ argv: ['false'] }, { argv: ['cat'], stdin: 'in' }, { argv: ['absent-tool'] }]);
    expect(results.map(({ rc, stdout }) => [rc, stdout])).toEqual([
      [1, ''],
      [0, 'in'],
      [2, ''],
    ]);
    expect(host.roundTrips).toBe(1);
  });

  test('a daemon that keeps the pipes lives on, and does not hold up the task', async () => {
    const { host } = open();
    const { rc, stdout } = await host.run(['/bin/sh', '-c', 'sleep 60 & echo $!']);
    onTestFinished(() => void process.kill(Number(stdout)));
    expect(rc).toBe(0);
    expect((await host.run(['kill', '-0', stdout.trim()])).rc).toBe(0);
  });

  test('what a child prints after its parent has ended belongs to that command', async () => {
    const { host } = open();
    const late = 'p=$$; (while kill -0 $p 2>/dev/null; do :; done; echo late; echo later >&2) & echo early';
    expect(await host.run(['/bin/sh', '-c', late])).toMatchObject({ stdout: 'early\nlate\n', stderr: 'later\n' });
    expect(await host.run(['echo', 'next'])).toMatchObject({ stdout: 'next\n', stderr: '' });
  });

  test.each(['>/dev/null', '2>/dev/null'])("a daemon's output stays out of later commands, with %s", async (quiet) => {
    const { host } = open();
    await host.run(['mkfifo', 'go', 'done']);
    const daemon = `(trap '' PIPE; read _ <go; echo late; echo late >&2; echo >done) ${quiet} &`;
    await host.run(['/bin/sh', '-c', daemon]);
    const next = await host.run(['/bin/sh', '-c', 'echo >go; read _ <done; echo next']);
    expect(next).toMatchObject({ stdout: 'next\n', stderr: '' });
  });

  test('one shell keeps the outputs of hundreds of commands apart, and gives each only three descriptors', async () => {
    const { host } = open();
    const shells = new Set();
    for (let count = 0; count < 140; count++) {
      const script = `echo ${count}; echo $PPID >&2; for n in 3 4 5 6 7 8 9; do [ ! -e /proc/$$/fd/$n ] || exit $n; done`;
      const { rc, stdout, stderr } = await host.run(['/bin/sh', '-c', script]);
      expect([rc, stdout]).toEqual([0, `${count}\n`]);
      shells.add(stderr);
    }
    // The command is the shell's own child: nothing else was forked for it.
    expect([...shells]).toEqual([(await host.script('echo $$')).stdout]);
  });

  test.each(['_t_out', '_t_err'])('output is not lost after the relay %s was killed', async (relay) => {
    const { host } = open();
    await host.run(['true']);
    const kill = `pid=\${${relay}%/fd}; kill -9 \${pid#/proc/} || exit; while [ -e $${relay}/7 ]; do :; done`;
    for (const ownPipes of [false, true]) {
      expect((await host.script(kill, [], { ownPipes })).rc).toBe(0);
      expect(await host.run(['/bin/sh', '-c', 'echo a; echo b >&2'])).toMatchObject({ stdout: 'a\n', stderr: 'b\n' });
    }
  });

  test('a command with input also tells a signal from an exit code', async () => {
    const { host } = open();
    expect((await host.run(['/bin/sh', '-c', 'kill $$'], { stdin: 'x' })).rc).toBe(-15);
    expect((await host.run(['/bin/sh', '-c', 'exit 143'], { stdin: 'x' })).rc).toBe(143);
  });

  test('an abort kills the command and its descendants, also those that ignore TERM', async () => {
    const abort = new AbortController();
    const { host, directory } = open({ signal: abort.signal });
    await host.run(['mkfifo', 'started']);
    const running = host.run(['/bin/sh', '-c', 'trap "" TERM; sleep 60 & echo $$ $! >started; wait']);
    const pids = (await host.run(['cat', join(directory, 'started')])).stdout.trim().split(' ');
    expect(pids.map(isRunning)).toEqual([true, true]);
    abort.abort(new Error('stop'));
    await expect(running).rejects.toThrow('stop');
    await expect.poll(() => pids.map(isRunning)).toEqual([false, false]);
  });

  test('a shell that is killed fails its command, and the next gets a new one', async () => {
    const { host } = open();
    await expect(host.script('kill -9 $$')).rejects.toMatchObject({ code: 'shell-ended' });
    expect((await host.script('echo back')).stdout).toBe('back\n');
  });

  test('the identity and `~` cost no round trip', async () => {
    const { host, directory } = open({ environment: { HOME: '/home/me/', WORD: 'a\nb' } });
    const { uid, username } = userInfo();
    expect(await host.identity()).toMatchObject({ uid, user: username, cwd: directory, umask: process.umask() });
    expect(await host.expandPath('~/$WORD/${WORD}s/$UNSET_WORD')).toBe('/home/me/a\nb/a\nbs/$UNSET_WORD');
    expect(host.roundTrips).toBe(0);
    expect(await host.expandPath(`~${username}/x`)).toBe(join(userInfo().homedir, 'x'));
    expect(await host.expandPath('~no-such-user/x')).toBe('~no-such-user/x');
  });

  test('runOrFail carries the result', async () => {
    const { host } = open();
    await expect(host.runOrFail(['/bin/sh', '-c', 'echo no >&2; exit 4'])).rejects.toMatchObject({
      message: 'no',
      result: { cmd: "/bin/sh -c 'echo no >&2; exit 4'", rc: 4, stdout: '', stderr: 'no\n' },
    });
  });

  test('a null byte or a bad variable name is refused before anything is sent', async () => {
    const { host } = open();
    await expect(host.run(['echo', 'a\0b'])).rejects.toMatchObject({ code: 'null-byte' });
    await expect(host.run(['true'], { env: { 'a-b': '' } })).rejects.toMatchObject({ code: 'environment-name' });
    expect(host.roundTrips).toBe(0);
  });
});

/** Runs a command twice at once, each time with one relay stopped until the shell text `later` signals `$pid`. */
function withStoppedRelays(later) {
  return Promise.all(
    ['_t_out', '_t_err'].map(async (relay) => {
      const host = localHost({ directory: root });
      onTestFinished(() => host.close());
      const stop = `pid=\${${relay}%/fd}; pid=\${pid#/proc/}; kill -STOP $pid || exit; (${later}) >/dev/null 2>&1 &`;
      const { rc, stdout, stderr } = await host.script(`${stop}\necho a; echo b >&2; exit 3`, [], { ownPipes: true });
      const next = await host.run(['echo', 'next']);
      return [rc, stdout + stderr, next.stdout + next.stderr];
    }),
  );
}

test('output that comes over a second after the command has ended is not lost', async () => {
  expect(await withStoppedRelays('sleep 1.3; kill -CONT $pid')).toEqual(Array(2).fill([3, 'a\nb\n', 'next\n']));
});

test('a relay that dies with the exit code in its pipe does not hang the task', async () => {
  expect(await withStoppedRelays('sleep 0.2; kill -KILL $pid')).toEqual([
    [3, 'b\n', 'next\n'],
    [3, 'a\n', 'next\n'],
  ]);
});

test('a shell whose here-documents are files runs commands without the relays', async () => {
  const shellExecutable = join(root, 'old-bash');
  writeFileSync(shellExecutable, '#!/bin/sh\nBASH_COMPAT=44 exec bash --posix\n', { mode: 0o755 });
  const host = localHost({ shellExecutable, directory: root });
  onTestFinished(() => host.close());
  const shell = (await host.script('echo $$')).stdout;
  for (const _ of ['first', 'second']) {
    const { rc, stdout, stderr } = await host.run(['/bin/sh', '-c', 'echo $PPID; echo b >/dev/stderr; kill $$']);
    expect([rc, stderr]).toEqual([-15, 'b\n']);
    expect(stdout).not.toBe(shell);
  }
});
