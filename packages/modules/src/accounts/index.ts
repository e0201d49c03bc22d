import type { Module } from '@tsible/core/module';
import { getent } from './getent.js';
import { group } from './group.js';
import { user } from './user/user.js';

export const accountModules: readonly Module[] = [getent, group, user];
