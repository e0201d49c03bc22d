import { afterAll, beforeAll, describe } from 'vitest';
import { startCluster } from '../../support/cluster.js';
import { testAccess } from './access.js';
import { testCompared } from './compared.js';
import { testExamples } from './examples.js';
import { testFailures } from './failures.js';
import { testModules } from './modules.js';
import { testOperations } from './operations.js';
import { testPlans } from './plans.js';
import { testRoleSafety } from './role-safety.js';
import { testRoles } from './roles.js';
import { testSlices } from './slices.js';

/** All tests share one server, and keep to namespaces of their own. The first ones need it empty. */
export function testCluster({ version, isOld, flags }) {
  const cluster = { isOld };
  beforeAll(async () => void Object.assign(cluster, await startCluster(version, flags)));
  afterAll(() => cluster.stop?.());

  describe(`the roles on ${version}`, () => testRoles(cluster));
  describe(`the failures on ${version}`, () => testFailures(cluster));
  describe(`the roles on a cluster in use, on ${version}`, () => testRoleSafety(cluster));
  describe(`the modules on ${version}`, () => testModules(cluster));
  describe(`the operations on ${version}`, () => testOperations(cluster));
  if (!isOld) describe(`kubernetes.core on ${version}`, () => testCompared(cluster));
  if (!isOld) describe(`the examples of the manual on ${version}`, () => testExamples(cluster));
  if (!isOld) describe(`plans on ${version}`, () => testPlans(cluster));
  describe(`access to ${version}`, () => testAccess(cluster));
  if (!isOld) describe(`slices on ${version}`, () => testSlices(cluster));
}
