import type { Module } from '@tsible/core/module';
import { git } from './git.js';

export const gitModules: readonly Module[] = [git];
