import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { maskUrls, readAddress } from "../../src/worker/address.ts";
import { ROUNDS } from "../support/project.ts";

test.each([
  ["redis://host", "redis://host", { host: "host", port: 6379, db: 0, password: undefined, tls: undefined }],
  [" REDIS://host:7000/3\n", "redis://host:7000/3", { port: 7000, db: 3 }],
  ["redis://:a%2Fb@c@host", "redis://:***@host", { username: undefined, password: "a/b@c" }],
  ["redis://secret@host", "redis://:***@host", { username: undefined, password: "secret" }],
  ["rediss://me:secret@host", "rediss://me:***@host", { username: "me", tls: { servername: "host" } }],
  ["rediss://[::1]:7000", "rediss://[::1]:7000", { host: "::1", tls: { servername: undefined } }],
])("%j is shown as %s", (url, shown, options) => {
  expect(readAddress(url)).toMatchObject({ shown, options });
});

test.each([
  "host:6379",
  "http://:hunter2@host",
  "redis://me:123/hunter2@host",
  "redis://me:123#hunter2@host",
  "redis://me:123?hunter2@host",
  "redis://:hunter2%@host",
  "redis://host?password=hunter2",
])("%s is refused, and is not repeated", (url) => {
  expect(() => readAddress(url)).toThrow(/^--queue is not a Redis URL(?!.*hunter2)/);
});

test("a certificate needs TLS, and a file", () => {
  expect(() => readAddress("redis://host?ca=a.pem")).toThrow("Write rediss://");
  expect(() => readAddress("rediss://host?ca=/no/such.pem")).toThrow("the file after ca= cannot be read");
});

test("a git remote is shown without its credentials", () => {
  expect(maskUrls("no access to 'https://me:t@ken@host/a.git'")).toBe("no access to 'https://***@host/a.git'");
  expect(maskUrls("ssh://git@host/a.git")).toBe("ssh://git@host/a.git");
});

test("the main bundle holds nothing of the queue", () => {
  const bundle = (name) => readFileSync(join(dirname(ROUNDS), name), "latin1");
  for (const mark of ["maxRetriesPerRequest", "maxStalledCount", "refs/rounds/jobs"])
    expect([bundle("main.cjs").includes(mark), bundle("queue.cjs").includes(mark)]).toEqual([false, true]);
});
