import type { Module } from '@tsible/core/module';
import { k8s } from './k8s.js';
import { k8sInfo } from './k8s-info.js';

export const kubernetesModules: readonly Module[] = [k8s, k8sInfo];
