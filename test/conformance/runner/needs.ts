/** Cases that change nothing outside their folder, but need root or a program that a bare machine lacks. */
export const NEED_PROGRAMS = [
  'modules/setup-facts', // ip
  'modules/unarchive-zip', // zip and unzip
];
