#!/usr/bin/env node
import '../../../dist/tsible-doc.js';
