import { chmodSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { loadSettings } from './index.js';

function settingsFrom(text, { env = {}, mode = 0o700 } = {}) {
  const cwd = mkdtempSync(join(tmpdir(), 'settings-'));
  onTestFinished(() => rmSync(cwd, { recursive: true }));
  writeFileSync(join(cwd, 'ansible.cfg'), text);
  chmodSync(cwd, mode);
  const warnings = [];
  return {
    cwd,
    warnings,
    settings: loadSettings({ cwd, env: { HOME: cwd, ...env }, warn: (message) => warnings.push(message) }),
  };
}

test('the environment wins over the file, and paths are relative to the file', () => {
  const { settings, cwd } = settingsFrom('[defaults]\nforks = 7\nroles_path = a:~/b\n', {
    env: { ANSIBLE_FORKS: '9' },
  });

  expect([settings.forks, settings.rolesPath]).toEqual([9, [`${cwd}/a`, `${cwd}/b`]]);
});

test('a file with a byte order mark, CRLF, tabs and no final newline reads as a clean one', () => {
  const { settings } = settingsFrom('\ufeff[defaults]\r\n\r\n\tforks\t=\t7 ; why\r\n\tremote_user: zoë');

  expect([settings.forks, settings.remoteUser]).toEqual([7, 'zoë']);
});

test('a deeper line continues a value', () => {
  expect(settingsFrom('[ssh_connection]\nssh_args = -o A=b\n  -o C=d\n').settings.sshArgs).toBe('-o A=b\n-o C=d');
});

test('a true value with a # comment, which Ansible reads as false, is refused', () => {
  expect(() => settingsFrom('[privilege_escalation]\nbecome = True # why\n')).toThrow("reads 'True # why' as false");
  expect(settingsFrom('[privilege_escalation]\nbecome = False # why\n').settings.become).toBe(false);
});

test('a wrong value names its line', () => {
  expect(() => settingsFrom('[defaults]\n\nforks = 7 # many\n')).toThrow(
    expect.objectContaining({ message: expect.stringContaining('forks'), hint: expect.stringContaining("';'") }),
  );
});

test('a mistyped or misplaced key warns, and one that only tunes Ansible does not', () => {
  const { warnings } = settingsFrom('[defaults]\nfroks = 1\nbecome = yes\npipelining = yes\n[galaxy]\nserver = x\n');

  expect(warnings).toEqual([
    expect.stringContaining("Did you mean 'forks'?"),
    expect.stringContaining('[privilege_escalation]'),
  ]);
});

test('the file in a world-writable folder is ignored, with a warning', () => {
  const { settings, warnings } = settingsFrom('[defaults]\nremote_user = planted\n', { mode: 0o777 });

  expect(settings.remoteUser).not.toBe('planted');
  expect(warnings).toEqual([expect.stringContaining('world writable')]);
});

test('a chosen name that two settings read sets both', () => {
  const chosen = { yaml_valid_extensions: ['.data'] };

  const settings = loadSettings({ cwd: tmpdir(), env: {}, warn: () => {}, chosen });

  expect([settings.yamlExtensions, settings.inventoryYamlExtensions]).toEqual([['.data'], ['.data']]);
});
