import type { Module } from '@tsible/core/module';
import { ping } from './ping.js';

export const commandModules: readonly Module[] = [ping];
