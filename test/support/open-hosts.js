import { onTestFinished } from 'vitest';
import { createConnections } from '../../packages/core/src/host/index.js';

export function sshSettings(settings) {
  return {
    kind: 'ssh',
    sshArguments: [],
    sshExecutable: 'ssh',
    hostKeyChecking: true,
    timeoutSeconds: 10,
    ...settings,
  };
}

/** Connections that close when the test ends. Each call of `host` stands for one task. */
export function openHosts(options = {}) {
  const warnings = [];
  const warn = (message) => warnings.push(message);
  const connections = createConnections({ cwd: process.cwd(), env: process.env, warn, ...options });
  onTestFinished(() => connections.close());
  const host = (connection, { become, signal = new AbortController().signal } = {}) =>
    connections.host({ connection, become }, { environment: {}, signal, onRoundTrip() {} });
  return { connections, warnings, host };
}
