// A server whose own Pod Security default is stricter than the levels that the roles would give.
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { startCluster } from '../../support/cluster.js';
import { project } from '../../support/project.js';
import { rolesPlay } from './playbooks.js';

const ADMISSION = {
  apiVersion: 'apiserver.config.k8s.io/v1',
  kind: 'AdmissionConfiguration',
  plugins: [
    {
      name: 'PodSecurity',
      configuration: {
        apiVersion: 'pod-security.admission.config.k8s.io/v1',
        kind: 'PodSecurityConfiguration',
        defaults: { enforce: 'restricted' },
      },
    },
  ],
};

test("psp and fluentd do not lower the server's own default level", async () => {
  const { folder } = project({ 'admission.json': JSON.stringify(ADMISSION) });
  const cluster = await startCluster('1.34.3', [`--admission-control-config-file=${join(folder, 'admission.json')}`]);
  onTestFinished(cluster.stop);

  const { failure, changed } = await rolesPlay(cluster, ['psp', 'fluentd']).run();

  expect({ failure, changed }).toEqual({
    failure: expect.stringContaining('has the Pod Security level restricted'),
    changed: 0,
  });
});
