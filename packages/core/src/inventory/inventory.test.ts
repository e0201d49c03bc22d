import { expect, test } from 'vitest';
import { Inventory } from './inventory.js';

function racks() {
  const inventory = new Inventory({ mergeHashes: false, groupName: (name) => name });
  const [site, one, two] = ['site', 'one', 'two'].map((name) => inventory.addGroup(name));
  inventory.addChild(site, one);
  inventory.addHost('a', one);
  inventory.addHost('b', two);
  inventory.addHost('c');
  inventory.reconcile();
  const listed = () =>
    [inventory.all, inventory.ungrouped, site, one].map((group) =>
      inventory
        .members(group)
        .map(({ name }) => name)
        .join(''),
    );
  return { inventory, site, one, two, listed };
}

test('a group is not listed again for a change that is outside it, or that changes nothing', () => {
  const { inventory, site, one, two } = racks();
  const before = inventory.members(site);
  inventory.addHost('d', two);
  inventory.addHost('a', one);
  inventory.addChild(site, one);
  inventory.reconcile();
  expect(inventory.members(site)).toBe(before);
});

test('a new member or child shows in every group above it', () => {
  const { inventory, site, one, two, listed } = racks();
  expect(listed()).toEqual(['cba', 'c', 'a', 'a']);
  inventory.reconcile([inventory.addHost('c', one)]);
  expect(listed()).toEqual(['bac', '', 'ac', 'ac']);
  inventory.addChild(site, two);
  expect(listed()).toEqual(['bac', '', 'acb', 'ac']);
});
