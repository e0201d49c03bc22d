import type { Module } from '@tsible/core/module';

export const packageModules: readonly Module[] = [];
