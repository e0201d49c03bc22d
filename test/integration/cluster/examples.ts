import { expect, test } from 'vitest';
import { allPassed, CLUSTER_MODULES, runExamples } from '../../support/module-examples.js';
import { project } from '../../support/project.js';
import { deployment, namespace, yaml } from './manifests.js';

export function testExamples(cluster) {
  test('the example of each Kubernetes module runs', async () => {
    const node = { apiVersion: 'v1', kind: 'Node', metadata: { name: 'worker7' } };
    cluster.kubectl('create -f -', yaml([namespace('storefront'), deployment('storefront', 'web'), node]));

    const outcomes = await runExamples(project({ '.kube/config': cluster.configWith() }), CLUSTER_MODULES);

    const [{ spec }, { unschedulable }] = [
      cluster.get('-n storefront deployment web'),
      cluster.get('node worker7').spec,
    ];
    cluster.kubectl('delete -n storefront node/worker7 deployment/web');
    expect(outcomes).toEqual(allPassed(CLUSTER_MODULES));
    expect([spec.replicas, spec.template.spec.containers[0].image, unschedulable]).toEqual([
      3,
      'registry.example.org/shop:1.5',
      true,
    ]);
  });
}
