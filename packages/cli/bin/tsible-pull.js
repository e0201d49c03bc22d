#!/usr/bin/env node
require('../../../dist/load-bundle.cjs').runCommand('tsible-pull');
