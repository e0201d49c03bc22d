// Steps for apt, and the packages that they start from. host.py builds the repository.
import fc from 'fast-check';
import { flag, oneOf, someOf, step, weighted } from './values.js';

const NAMES = ['base', 'app', 'pinned', 'extra', 'mailer', 'rival', 'heir'].map((name) => `demo-${name}`);
const ODD_NAMES = [
  'demo-virtual',
  'demo-broken',
  'demo-nowhere',
  'demo-[ae]*',
  'demo-base:all',
  'demo-extra-',
  '--purge',
];
const VERSIONS = ['demo-base=1.0', 'demo-base=2.0', 'demo-app=1*', 'demo-base>=2.0', 'demo-app>=1.0', 'demo-app=3.0'];
const FILES = ['base_1.0', 'base_2.0', 'app_1.0', 'app_2.0', 'pinned_1.0', 'rival_1.0', 'heir_1.0', 'broken_1.0'];
const SOURCES = ['deb http://one.test/debian stable main', 'deb [arch=amd64] https://two.test/a stable main contrib'];

const install = (...files) => `dpkg -i ${files.map((file) => `/srv/repo/${file}.deb`).join(' ')}`;
const maybe = (...commands) => fc.oneof(oneOf(...commands), fc.constant([]));

export const packageStart = fc.record({
  commands: fc
    .tuple(
      maybe(
        install('base_1.0'),
        install('base_1.0', 'app_1.0'),
        install('base_1.0', 'pinned_1.0'),
        install('base_2.0', 'app_2.0'),
      ),
      maybe(install('extra_1.0'), install('mailer_1.0'), install('extra_1.0', 'mailer_1.0')),
      maybe('apt-mark auto demo-base', 'apt-mark auto demo-extra', 'apt-mark hold demo-base', 'dpkg -r demo-extra'),
    )
    .map((chosen) => chosen.flat()),
});

const name = weighted([6, oneOf(...NAMES)], [3, someOf(NAMES)], [3, oneOf(...VERSIONS)], [2, oneOf(...ODD_NAMES, [])]);
const permissions = { force: flag, allow_downgrade: flag, allow_change_held_packages: flag };
const extent = { autoremove: flag, purge: flag, install_recommends: flag, fail_on_autoremove: flag };

export const packageSteps = [
  [
    5,
    step(
      'apt',
      { name, state: oneOf('present', 'present', 'latest') },
      { ...permissions, ...extent, only_upgrade: flag },
    ),
  ],
  [3, step('apt', { name, state: oneOf('absent') }, { ...permissions, ...extent })],
  [
    3,
    step(
      'apt',
      { deb: someOf(FILES).map((files) => files.map((file) => `/srv/repo/${file}.deb`).join()) },
      { ...permissions, ...extent },
    ),
  ],
  [1, step('apt', { upgrade: oneOf('yes', 'safe', 'dist', 'full') }, extent, 1)],
  [1, step('apt', { autoremove: oneOf(true) }, { purge: flag }, 1)],
  [1, step('dpkg_selections', { name: oneOf(...NAMES), selection: oneOf('hold', 'install', 'deinstall') })],
];

export const sourceStart = fc.record({
  commands: fc
    .array(oneOf(...SOURCES, `# ${SOURCES[0]}`, `${SOURCES[1]} # why`, '# note'), { maxLength: 3 })
    .map((lines) => lines.map((line) => `echo '${line}' >> /etc/apt/sources.list.d/old.list`)),
});

export const sourceSteps = [
  [
    1,
    step(
      'apt_repository',
      { repo: oneOf(...SOURCES, SOURCES[0].replace('deb', 'deb-src')) },
      { state: oneOf('present', 'absent'), filename: oneOf('old', 'own'), mode: oneOf('0600') },
      // The sources do not exist.
    ).map((task) => ({ ...task, args: { ...task.args, update_cache: false } })),
  ],
];
