import { onTestFinished } from "vitest";

/** Replaces `process.env` until the test ends, for code that runs inside the test's own process. */
export function useEnv(env) {
  const replaceWith = (values) => {
    for (const name of Object.keys(process.env)) delete process.env[name];
    Object.assign(process.env, values);
  };
  const before = { ...process.env };
  replaceWith(env);
  onTestFinished(() => replaceWith(before));
}
