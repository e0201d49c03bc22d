import type { Module } from '@tsible/core/module';

export const accountModules: readonly Module[] = [];
