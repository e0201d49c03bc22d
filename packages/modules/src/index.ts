import type { ControllerLookup, Module } from '@tsible/core/module';
import { accountModules } from './accounts/index.js';
import { commandModules } from './commands/index.js';
import { controlModules } from './control/index.js';
import { factModules } from './facts/index.js';
import { fileModules } from './files/index.js';
import { firewallModules } from './firewall/index.js';
import { gitModules } from './git/index.js';
import { k8sLookup, kubernetesModules } from './kubernetes/index.js';
import { netModules } from './net/index.js';
import { packageModules } from './packages/index.js';
import { serviceModules } from './services/index.js';
import { systemModules } from './system/index.js';

export const controllerLookups: readonly ControllerLookup[] = [k8sLookup];

export const builtinModules: readonly Module[] = [
  ...accountModules,
  ...commandModules,
  ...controlModules,
  ...factModules,
  ...fileModules,
  ...firewallModules,
  ...gitModules,
  ...kubernetesModules,
  ...netModules,
  ...packageModules,
  ...serviceModules,
  ...systemModules,
];
