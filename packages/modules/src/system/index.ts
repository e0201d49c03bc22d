import type { Module } from '@tsible/core/module';
import { alternatives } from './alternatives.js';
import { cron } from './cron/cron.js';
import { hostname } from './hostname.js';
import { localeGen } from './locale-gen.js';
import { modprobe } from './modprobe.js';
import { mount } from './mount/mount.js';
import { mountFacts } from './mount/mount-facts.js';
import { reboot, waitForConnection } from './reconnect.js';
import { seboolean, selinux } from './selinux.js';
import { sysctl } from './sysctl.js';
import { timezone } from './timezone.js';

export const systemModules: readonly Module[] = [
  alternatives,
  cron,
  hostname,
  localeGen,
  modprobe,
  mount,
  mountFacts,
  reboot,
  seboolean,
  selinux,
  sysctl,
  timezone,
  waitForConnection,
];
