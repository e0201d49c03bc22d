#!/usr/bin/env node
import '../../../dist/tsible-playbook.js';
