import type { Module } from '@tsible/core/module';
import { asyncStatus } from './async-status.js';
import { command, shell } from './command.js';
import { ping } from './ping.js';
import { raw } from './raw.js';
import { script } from './script.js';

export const commandModules: readonly Module[] = [asyncStatus, command, ping, raw, script, shell];
