#!/usr/bin/env node
import '../../../dist/tsible-galaxy.js';
