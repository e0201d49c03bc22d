import type { Module } from '@tsible/core/module';

export const factModules: readonly Module[] = [];
