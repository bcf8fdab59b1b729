import { expect, test } from "vitest";
import { resultFault, schemaFault } from "../../../src/core/board/result-schema.ts";

const DRAFT_7 = "http://json-schema.org/draft-07/schema#";

test.each([
  [{ type: "boolean" }, false, undefined],
  [{ type: "integer" }, 0, undefined],
  [{}, undefined, /needs a `result`/],
  [{ required: ["a", "b"] }, {}, /property 'a'; .*property 'b'/],
  [{ properties: { size: { enum: ["s", "m"] } } }, { size: "x" }, /result\/size .*\["s","m"\]/],
  [{ additionalProperties: false }, { extra: 1 }, /"extra"/],
  [{ prefixItems: [{ type: "string" }] }, [1], /result\/0 must be string/],
  [{ $schema: DRAFT_7, items: [{ type: "string" }] }, [1], /result\/0 must be string/],
  [{ not: { const: "src" } }, "src", /result \("src"\) is not allowed. Give a value that does not match/],
  [{ properties: { a: false } }, { a: 1 }, /result\/a is not allowed. Leave it out/],
  [{ $async: true, type: "string" }, 1, /must be string/],
])("%j with the result %j", (schema, result, fault) => {
  expect(resultFault(schema, result)).toEqual(fault && expect.stringMatching(fault));
});

test.each([{ type: "text" }, { $ref: "other.json" }, { pattern: "(" }])("%j is no schema", (schema) => {
  expect(schemaFault(schema)).toMatch(/not a JSON Schema/);
});

test("two schemas with one $id are told apart, and neither can refer to the other", () => {
  const $id = "https://example.test/result";
  expect(resultFault({ $id, type: "string" }, "a")).toBeUndefined();
  expect(resultFault({ $id, type: "integer" }, "a")).toMatch(/must be integer/);
  expect(schemaFault({ $ref: $id })).toMatch(/not a JSON Schema/);
});
