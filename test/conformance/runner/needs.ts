/** Cases that change nothing outside their folder, but need root or a program that a bare machine lacks. */
export const NEED_PROGRAMS = [
  'modules/archive', // zip, unzip, bzip2 and xz
  'modules/awkward-names-elsewhere', // zip and unzip
  'modules/git-clone', // git
  'modules/git-options', // git
  'modules/synchronize', // rsync
  'modules/synchronize-options', // rsync
  'modules/setup-facts', // ip
  'modules/unarchive-zip', // zip and unzip
];
