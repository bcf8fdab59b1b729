import { expect, test } from "vitest";
import * as z from "zod/mini";
import { readSettings } from "../../../../src/core/protocol/settings/read-settings.ts";

const stage = z.strictObject({
  title: z.string(),
  after: z.optional(z.union([z.string(), z.array(z.string())])),
  schema: z.optional(z.record(z.string(), z.unknown())),
});
const read = (text) => readSettings(text, z.strictObject({ stages: z.array(stage) }), "flow.yaml");

test("lists of maps, unions and free data follow the schema", () => {
  const text =
    "stages:\n- title: {goal}: plan\n  schema: {minItems: 1}\n- {title: No, after: [a, b]}\n- title: 1.10\n  after: a";
  expect(read(text).stages).toEqual([
    { title: "{goal}: plan", schema: { minItems: 1 } },
    { title: "No", after: ["a", "b"] },
    { title: "1.10", after: "a" },
  ]);
});

test("a fault names the line of its item", () => {
  expect(() => read("stages:\n  - title: a\n  - after: b")).toThrow("flow.yaml:3: stages.title is missing.");
  expect(() => read("stages:\n  - title: a\n    aftr: b")).toThrow('flow.yaml:3: "stages.aftr" is not a setting');
});
