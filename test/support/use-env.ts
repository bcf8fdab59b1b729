import { onTestFinished } from "vitest";

/** Replaces `process.env` until the test ends, for code that runs inside the test's own process. */
export const useEnv = (env) => onTestFinished(swapEnv(env));

/** Replaces `process.env` until the result is called. */
export function swapEnv(env) {
  const replaceWith = (values) => {
    for (const name of Object.keys(process.env)) delete process.env[name];
    for (const [name, value] of Object.entries(values)) if (value !== undefined) process.env[name] = value;
  };
  const before = { ...process.env };
  replaceWith(env);
  return () => replaceWith(before);
}
