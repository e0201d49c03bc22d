import type { Module } from '@tsible/core/module';
import { apk } from './apk.js';
import { apt } from './apt/apt.js';
import { debconf } from './apt/debconf.js';
import { dpkgSelections } from './apt/dpkg-selections.js';
import { dnf, dnf5, yum } from './dnf/dnf.js';
import { aptKey } from './keys/apt-key.js';
import { rpmKey } from './keys/rpm-key.js';
import { genericPackage } from './package.js';
import { packageFacts } from './package-facts.js';
import { pip } from './pip/pip.js';
import { aptRepository } from './sources/apt-repository.js';
import { deb822Repository } from './sources/deb822-repository.js';
import { yumRepository } from './sources/yum-repository.js';

export const packageModules: readonly Module[] = [
  apk,
  apt,
  aptKey,
  aptRepository,
  deb822Repository,
  debconf,
  dnf,
  dnf5,
  dpkgSelections,
  genericPackage,
  packageFacts,
  pip,
  rpmKey,
  yum,
  yumRepository,
];
