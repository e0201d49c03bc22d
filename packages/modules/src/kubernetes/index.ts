import type { Module } from '@tsible/core/module';
import { k8s } from './k8s.js';
import { k8sDrain } from './k8s-drain.js';
import { k8sInfo } from './k8s-info.js';
import { k8sJsonPatch } from './k8s-json-patch.js';
import { k8sScale } from './k8s-scale.js';

export { k8sLookup } from './k8s-lookup.js';

export const kubernetesModules: readonly Module[] = [k8s, k8sDrain, k8sInfo, k8sJsonPatch, k8sScale];
