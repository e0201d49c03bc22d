import type { Module } from '@tsible/core/module';
import { getent } from './getent.js';
import { group } from './group.js';
import { authorizedKey } from './ssh/authorized-key.js';
import { knownHosts } from './ssh/known-hosts.js';
import { user } from './user/user.js';

export const accountModules: readonly Module[] = [authorizedKey, knownHosts, getent, group, user];
