// Hands Vitest's results to the recorder, which is in the same process.
const STATUSES = { pass: "passed", fail: "failed" };
const record = globalThis[Symbol.for("rounds.record")];

/** Returns whether the task, or anything in it, failed. */
function walk(task, file, titles) {
  const state = task.result?.state;
  if (!task.tasks) record(file, titles, STATUSES[state] ?? "skipped");
  else if (!task.tasks.filter((child) => walk(child, file, [...titles, child.name])).length && state === "fail")
    record(file, titles, "failed");
  return state === "fail";
}

export default class {
  onInit(vitest) {
    this.vitest = vitest;
  }

  /** Before Vitest 3. */
  onFinished() {
    this.onTestRunEnd();
  }

  onTestRunEnd() {
    for (const file of this.vitest?.state.getFiles() ?? []) walk(file, file.filepath, []);
    this.vitest = undefined;
  }
}
