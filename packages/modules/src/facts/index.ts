import type { Module } from '@tsible/core/module';
import { setup } from './setup.js';

export const factModules: readonly Module[] = [setup];
