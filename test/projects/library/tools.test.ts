import { checkSyntax, isVault, listPlaybook, loadInventory, openVault, readSettings, renderTemplate } from 'tsible';
import { expect, test } from 'vitest';
import { embedded } from '../../support/library.js';
import { play } from '../../support/project.js';

const FILES = {
  hosts: '[web]\nw[1:2] port=80\n[site:children]\nweb\n',
  'group_vars/site.yml': 'url: "{{ inventory_hostname }}:{{ port }}"',
};

test('an inventory gives its groups, the hosts of a pattern, and variables as they are written', async () => {
  const inventory = await loadInventory(embedded(FILES).options);

  expect(inventory.groups.site).toEqual({ hosts: [], children: ['web'] });
  expect(inventory.hosts('site:!w1')).toEqual(['w2']);
  expect(inventory.variables('w1')).toEqual({ port: 80, url: '{{ inventory_hostname }}:{{ port }}' });
  expect(() => inventory.variables('w3')).toThrow(
    expect.objectContaining({ name: 'TsibleError', code: 'host-unknown' }),
  );
});

test('an inventory object that is malformed is an error, where a file would be a warning', async () => {
  await expect(loadInventory({ inventory: { web: { hosts: 3 } } })).rejects.toMatchObject({
    name: 'TsibleError',
    exitCode: 4,
  });
});

test('a template keeps the type of a lone expression, and sees the variables of a host', async () => {
  const { options } = embedded(FILES);

  expect(await renderTemplate('{{ names | map("upper") }}', { names: ['a', '{{ b }}'] })).toEqual(['A', '{{ B }}']);
  expect(await renderTemplate('at {{ url }}', { port: 81 }, { ...options, host: 'w2' })).toBe('at w2:81');
  await expect(renderTemplate('x\n{{ nme }}', { name: 1 })).rejects.toMatchObject({
    code: 'undefined',
    hint: "Did you mean 'name'?",
    position: { file: '<template>' },
  });
});

test('what a vault encrypts, a run and the command read', async () => {
  const vaultText = (await openVault({ vaultPassword: { prod: 'pw' } })).encrypt('word: é\n');
  const { start, run } = embedded({
    'play.yml': play('- assert: {that: "word == \'é\'"}'),
    'group_vars/all.yml': vaultText,
    pw: 'pw',
  });

  expect([isVault(vaultText), vaultText.split('\n')[0]]).toEqual([true, '$ANSIBLE_VAULT;1.2;AES256;prod']);
  expect((await start({ vaultPassword: 'pw' }).result).ok).toBe(true);
  expect(run('tsible-vault view --vault-password-file pw group_vars/all.yml').stdout).toBe('word: é\n');
  const other = await openVault({ vaultPassword: 'other' });
  expect(() => other.decrypt(vaultText)).toThrow(expect.objectContaining({ code: 'vault-password' }));
});

test('a vault with no password and nobody to ask rejects', async () => {
  await expect(openVault(embedded().options)).rejects.toMatchObject({ code: 'no-terminal' });
});

test('a playbook is listed without its modules, which the syntax check wants', async () => {
  const { options } = embedded({ 'play.yml': play('- name: One\n  no_such_module:\n  tags: [t]') });

  const { plays } = await listPlaybook({ ...options, playbook: 'play.yml' });

  expect(plays).toEqual([
    { name: 'a', patterns: ['a'], tags: [], hosts: ['a'], tasks: [{ name: 'One', tags: ['t'] }] },
  ]);
  await expect(checkSyntax({ ...options, playbook: 'play.yml' })).rejects.toMatchObject({ position: { line: 5 } });
});

test('settings are read by their names in ansible.cfg, with or without the section', () => {
  const { options, folder } = embedded({ 'ansible.cfg': '[privilege_escalation]\nbecome_user = app' });

  const settings = readSettings({ ...options, settings: { roles_path: ['r', '/s'] } });

  expect(settings.file).toBe(`${folder}/ansible.cfg`);
  expect(['become_user', 'diff.context', 'roles_path'].map(settings.get)).toEqual(['app', 3, [`${folder}/r`, '/s']]);
});

test('a call that is no run refuses a report that it would never write', async () => {
  const reports = [{ format: 'junit', write() {} }];

  await expect(checkSyntax({ playbook: 'play.yml', reports })).rejects.toMatchObject({ code: 'option-invalid' });
});

test('a wrong argument of a method is refused like a wrong option', async () => {
  const { options } = embedded(FILES);
  const [vault, inventory] = [await openVault({ vaultPassword: 'pw' }), await loadInventory(options)];
  const methods = [
    vault.encrypt,
    vault.decrypt,
    isVault,
    inventory.hosts,
    inventory.variables,
    readSettings(options).get,
  ];

  for (const method of methods)
    expect(() => method(['a'])).toThrow(expect.objectContaining({ code: 'option-invalid' }));
});
