import type { Module } from '@tsible/core/module';

export const fileModules: readonly Module[] = [];
