#!/usr/bin/env node
import '../../../dist/tsible.js';
