import type { Module } from '@tsible/core/module';
import { service } from './service.js';
import { serviceFacts } from './service-facts.js';
import { systemd } from './systemd.js';

export const serviceModules: readonly Module[] = [service, serviceFacts, systemd];
