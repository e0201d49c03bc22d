#!/usr/bin/env node
import '../../../dist/tsible-vault.js';
