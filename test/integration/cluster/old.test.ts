import { testCluster } from './suite.js';

testCluster({ version: '1.17.5', isOld: true, flags: ['--enable-admission-plugins=PodSecurityPolicy'] });
