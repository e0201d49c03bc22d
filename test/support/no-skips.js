/** A vitest reporter that fails the run if any test was skipped. CI uses it. */
export default class NoSkips {
  onTestRunEnd(modules) {
    const skipped = modules.flatMap((module) => [...module.children.allTests('skipped')]);
    for (const { fullName } of skipped) console.error(`Skipped, which is a failure in CI: ${fullName}`);
    if (skipped.length > 0) process.exitCode = 1;
  }
}
