// A module is a plain object, and is named after its file. It runs on the controller, and acts through `host`.
export default {
  params: {
    file: { type: 'path', required: true },
    key: { required: true },
    value: { required: true },
  },
  supportsCheckMode: true,
  async run({ params: { file, key, value }, host, checkMode }) {
    const config = ['git', 'config', '--file', file, '--'];
    const read = await host.run([...config, key]);
    // git exits with 1 for a key that is not set.
    if (read.rc > 1) throw new Error(read.stderr);
    const before = read.rc === 0 ? read.stdout.replace(/\n$/, '') : null;
    const changed = before !== value;
    if (changed && !checkMode) {
      const written = await host.run([...config, key, value]);
      if (written.rc !== 0) throw new Error(written.stderr);
    }
    return { changed, diff: { before: { [key]: before }, after: { [key]: value } } };
  },
};
