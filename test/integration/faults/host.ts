import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';

const MANAGED = '/srv /usr/local/bin /etc/security/limits.d';
/** A loop goes on after an item has failed, as in Ansible, so a rerun may add this file's lines in another order. */
export const SETTINGS = '/srv/ledger/conf/settings.ini';
const FOLDERS = `${MANAGED} /tmp /home/deploy`;

/** A lab host seen from outside, with a disk of 16 MB on /srv. Every process that it signals is in that host. */
export function openHost({ address }) {
  const namespace = `tslab${address.split('.').slice(2).join('-')}`;
  const pids = () =>
    execFileSync('ip', ['netns', 'pids', namespace], { encoding: 'utf8' }).split('\n').filter(Boolean).map(Number);
  const own = pids();
  const sessions = () => pids().filter((pid) => !own.includes(pid));
  const sshd = own.find((pid) => nameOf(pid) === 'sshd');
  const sh = (script) => execFileSync('nsenter', ['-t', String(sshd), '-a', 'sh', '-ec', script], { encoding: 'utf8' });
  sh(`mount -t tmpfs -o size=16m,mode=755 tmpfs /srv; mount -t tmpfs tmpfs /tmp; mount -t tmpfs -o mode=755 tmpfs /usr/local/bin
    for tool in useradd groupadd; do
      printf '#!/bin/sh\necho %s >> /var/tmp/ran; exec /usr/sbin/%s.real "$@"\n' $tool $tool > /usr/sbin/$tool.new
      mv /usr/sbin/$tool /usr/sbin/$tool.real; install /usr/sbin/$tool.new /usr/sbin/$tool
    done`);

  return {
    sh,
    sessions,
    signal: (name, chosen = () => true) => {
      for (const pid of [sshd, ...sessions()].filter((each) => chosen(nameOf(each))))
        ignoringGone(() => process.kill(pid, name));
    },
    save: (name) =>
      sh(
        `tar -cf /root/${name}.tar -P --ignore-failed-read ${MANAGED} /etc/passwd /etc/group /etc/shadow /etc/gshadow 2>/dev/null`,
      ),
    restore: (name) => sh(`find ${MANAGED} -mindepth 1 -delete; tar -xpPf /root/${name}.tar`),
    /** The commands that have run since the last call. */
    takeRan: () =>
      sh('cat /var/tmp/ran 2>/dev/null || :; install -m 666 /dev/null /var/tmp/ran').split('\n').filter(Boolean),
    /** By path: the kind, owner, mode and checksum of all that the playbooks manage, and of whatever lies beside it. */
    state() {
      const lines = sh(
        `cd /; find ${FOLDERS} -mindepth 1 -printf '%p %y:%u:%m:%l\\n'; find ${FOLDERS} -type f ! -path ${SETTINGS} -exec sha1sum {} + | awk '{ print $2, $1 }'
        [ ! -e ${SETTINGS} ] || echo ${SETTINGS} "$(sort ${SETTINGS} | tr '\\n' ,)"`,
      );
      const state = {};
      for (const [, path, fact] of lines.matchAll(/^(\S+) (.*)$/gm)) state[path] = `${state[path] ?? ''} ${fact}`;
      return state;
    },
  };
}

function nameOf(pid) {
  return ignoringGone(() => readFileSync(`/proc/${pid}/comm`, 'utf8').trim());
}

function ignoringGone(work) {
  try {
    return work();
  } catch (error) {
    if (error.code !== 'ESRCH' && error.code !== 'ENOENT') throw error;
  }
}
