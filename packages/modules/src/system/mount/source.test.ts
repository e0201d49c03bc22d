import { fakeHost } from '@tsible/core/testing';
import { expect, test } from 'vitest';
import { hasOtherSource } from './source.js';
import { parseEntry } from './table.js';

const block = (deviceType) => ({ followed: { kind: 'block', deviceType } });
const PATHS = {
  '/dev/sda': block(1n),
  '/dev/disk/by-id/first': block(1n),
  '/dev/sdb': block(2n),
  '/dev/loop0': block(7n),
  '/srv/a.img': { followed: { kind: 'file' } },
  '/srv/b.img': { followed: { kind: 'file' } },
  '/sys/class/block/loop0/loop/backing_file': { content: Buffer.from('/srv/a.img\n') },
};
const TAGS = {
  'TYPE /dev/sda': 'ext4',
  'UUID /dev/sda': 'aaaa',
  'UUID /dev/sdb': 'aaaa',
  'LABEL /dev/sda': '',
  'TYPE /dev/root': '',
  'UUID /dev/root': '',
};

function compare(mounted, wanted, fstab = '') {
  const entry = (text) => parseEntry(`${text.replace(' ', ' /data ')} defaults`);
  const replies = Object.entries(TAGS).map(([query, stdout]) => [
    `blkid -s ${query.replace(' ', ' -o value -- ')}`,
    { stdout },
  ]);
  const inspect = async (queries) => ({ files: queries.map(({ path }) => ({ realPath: path, ...PATHS[path] })) });
  const host = Object.assign(fakeHost(Object.fromEntries(replies)), { files: { inspect } });
  const observed = {
    mounted: entry(mounted),
    fstab: { text: fstab },
    point: { followed: { device: 1n } },
    isBound: false,
  };
  return hasOtherSource(host, observed, entry(wanted));
}

test.each([
  ['/dev/sda ext4', '/dev/disk/by-id/first ext4'],
  ['/dev/root ext4', '/dev/sda ext4'],
  ['/dev/sda ext4', 'UUID="AAAA" ext4'],
  ['/dev/root ext4', 'UUID=bbbb ext4'],
  ['/dev/sda btrfs', '/dev/sdb btrfs'],
  ['/dev/loop0 ext4', '/srv/a.img ext4'],
  ['files:/export nfs4', 'files:/export/ nfs'],
  ['shm tmpfs', 'none tmpfs'],
  ['s3fs fuse.s3fs', 'bucket:/ fuse.s3fs'],
])('%s may be %s', async (mounted, wanted) => {
  expect(await compare(mounted, wanted)).toBe(false);
});

test.each([
  ['/dev/sda ext4', '/dev/sdb ext4'],
  ['/dev/sda ext4', '/dev/missing ext4'],
  ['/dev/sda ext4', 'UUID=bbbb ext4'],
  ['/dev/sda ext4', 'LABEL=data ext4'],
  ['/dev/sda ext4', 'tmpfs tmpfs'],
  ['/dev/loop0 ext4', '/srv/b.img ext4'],
  ['files:/export nfs4', 'other:/export nfs'],
  ['files:/old nfs4', 'files:/new nfs', 'files:/old /data nfs defaults 0 0'],
])('%s is not %s', async (mounted, wanted, fstab) => {
  expect(await compare(mounted, wanted, fstab)).toBe(true);
});
