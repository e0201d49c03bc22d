import type { Module } from '@tsible/core/module';
import { modprobe } from './modprobe.js';
import { sysctl } from './sysctl.js';

export const systemModules: readonly Module[] = [modprobe, sysctl];
