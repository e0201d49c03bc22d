import { testCluster } from './suite.js';

testCluster({ version: '1.34.3', isOld: false, flags: [] });
