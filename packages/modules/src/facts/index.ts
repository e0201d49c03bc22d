import type { Module } from '@tsible/core/module';
import { gatherFacts } from './gather-facts.js';
import { setup } from './setup.js';

export const factModules: readonly Module[] = [gatherFacts, setup];
