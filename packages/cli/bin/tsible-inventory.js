#!/usr/bin/env node
import '../../../dist/tsible-inventory.js';
