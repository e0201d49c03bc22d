import type { Cause } from './failure.js';

/** Other groups are added to a cluster, even those under k8s.io, such as that of the Gateway API. */
const BUILT_IN =
  /^(?:\w+|(?:admissionregistration|apiextensions|apiregistration|authentication|(?:rbac\.)?authorization|certificates|coordination|discovery|events|(?:flowcontrol|internal)\.apiserver|networking|node|resource|scheduling|settings|storage|storagemigration)\.k8s\.io)$/;

export const portWithoutProtocol: Cause = {
  name: 'port-without-protocol',
  symptoms: /associative list with keys has an element that omits key field \\?"protocol/,
  examine: async () =>
    "A port has no protocol, and this API server merges a server-side apply before it fills in the default. Write 'protocol: TCP' on each port, or use the k8s module, which does.",
};

export const missingKind: Cause = {
  name: 'missing-kind',
  symptoms: /no matches for kind \\?"(\w+)\\?" in version \\?"([\w.-]+)\/(\w+)/,
  async examine({ text }) {
    const [, kind, group = '', version] = this.symptoms.exec(text) ?? [];
    const lead = `The API server had no ${kind} in ${group}/${version}`;
    if (text.split('\n').some((line) => line.startsWith('customresourcedefinition.') && line.includes(`.${group} `)))
      return `${lead} yet: its CustomResourceDefinition came in the same apply. Apply that first and wait until it is established, or use the k8s module, which does.`;
    if (!BUILT_IN.test(group)) return `${lead}. Install its CustomResourceDefinition first.`;
    return `${lead}: this release of Kubernetes does not serve that API version, or the kind is misspelt. 'kubectl api-resources' lists those that it has.`;
  },
};
