import type { Module } from '@tsible/core/module';

export const controlModules: readonly Module[] = [];
