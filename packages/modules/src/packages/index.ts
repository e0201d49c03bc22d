import type { Module } from '@tsible/core/module';
import { apt } from './apt/apt.js';
import { dnf, dnf5, yum } from './dnf/dnf.js';
import { genericPackage } from './package.js';

export const packageModules: readonly Module[] = [apt, dnf, dnf5, genericPackage, yum];
