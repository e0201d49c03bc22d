import type { Module } from '@tsible/core/module';
import { getUrl } from './get-url.js';
import { uri } from './uri.js';
import { waitFor } from './wait-for.js';

export const netModules: readonly Module[] = [getUrl, uri, waitFor];
