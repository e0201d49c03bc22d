#!/usr/bin/env node
import '../../../dist/tsible-merge.js';
