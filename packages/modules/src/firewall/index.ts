import type { Module } from '@tsible/core/module';
import { firewalld } from './firewalld.js';
import { iptables } from './iptables.js';
import { ufw } from './ufw.js';

export const firewallModules: readonly Module[] = [firewalld, iptables, ufw];
