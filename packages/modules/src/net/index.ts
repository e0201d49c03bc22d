import type { Module } from '@tsible/core/module';

export const netModules: readonly Module[] = [];
