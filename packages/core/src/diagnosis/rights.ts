import { type Cause, linesOf } from './failure.js';

export const missingSudoRight: Cause = {
  name: 'sudo-right',
  symptoms: /Cannot become .* through sudo|Missing sudo password/,
  async examine({ login, becomeUser, text }) {
    const { user } = await login.identity();
    // `-n` keeps it from asking for a password.
    const [groups, rights] = await login.runAll([
      { argv: ['id', '-Gn'] },
      { argv: ['sudo', '-n', '-l'], env: { LC_ALL: 'C' } },
    ]);
    if (groups === undefined || rights === undefined) return undefined;
    if (rights.notStarted !== undefined)
      return 'sudo is not installed on this host. Install it, or use another become_method.';
    const who = `${user}, of the groups ${groups.stdout.trim().replaceAll(' ', ', ')},`;
    if (/not in the sudoers|may not run sudo|not allowed to run sudo/.test(text + rights.stdout + rights.stderr))
      return `${who} has no rule in sudoers. Add one that lets it run a shell as ${becomeUser}.`;
    const rules = linesOf(rights.stdout)
      .filter((line) => /^\s+\(/.test(line))
      .map((line) => line.trim());
    if (
      rules.length === 0 ||
      rules.some((rule) =>
        new RegExp(`^\\((?:[^)]*\\b)?(?:ALL|${becomeUser?.replace(/\W/g, '.')})\\b.*\\bALL$`).test(rule),
      )
    )
      return undefined;
    return `sudo lets ${who} run only: ${rules.join('; ')}. become needs the right to run a shell as ${becomeUser}.`;
  },
};

export const missingBecome: Cause = {
  name: 'not-root',
  symptoms:
    /Permission denied(?! \()|are you root|must be (?:run as )?root|need to be root|superuser privilege|Operation not permitted/i,
  async examine({ host, becomeUser }) {
    const { uid, user } = await host.identity();
    if (uid === 0) return undefined;
    return becomeUser === undefined
      ? `The task ran as ${user}, without become.`
      : `The task ran as ${user}, through become.`;
  },
};
