import { expect, test } from "vitest";
import { oneLine, plainText } from "../../../../src/core/protocol/text/plain-text.ts";

test.each([
  ["\x1b[1;31mred\x1b[0m", "red"],
  ["\x1b]0;title\x07a\x1b]8;;link\x1b\\b", "ab"],
  ["a\x9b2J\x00\x08\r\u202eb\x1b", "ab"],
  ["a\tb\n👩‍💻", "a\tb\n👩‍💻"],
])("%j", (text, plain) => {
  expect(plainText(text)).toBe(plain);
});

test("one line is cut between characters", () => {
  expect(oneLine(" a\r\n\tb ")).toBe("a b");
  expect(oneLine("😀😀😀", 3)).toBe("😀😀😀");
  expect(oneLine("😀😀😀😀", 3)).toBe("😀😀…");
});
