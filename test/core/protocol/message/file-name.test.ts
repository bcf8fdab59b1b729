import { expect, test } from "vitest";
import { formatTime, messageFileName, readFileName } from "../../../../src/core/protocol/message/file-name.ts";

const AT = Date.UTC(2026, 4, 4, 9, 30, 15);

test.each([
  ["2026-05-04_093015_Alice.md", { at: AT, sender: "alice" }],
  ["2026-05-04_093015_front_end-2.md", { at: AT, sender: "front_end-2" }],
  ["2026-05-04_093015_07_bot.md", { at: AT + 7, sender: "bot" }],
  ["2026-05-04_093015_107_bot.md", { at: AT + 107, sender: "bot" }],
  ["2026-05-04_003.md", { at: Date.UTC(2026, 4, 4) }],
  ["2026-02-30_093015_bob.md", { sender: "bob" }],
  ["note.md", {}],
])("%s", (name, found) => {
  expect(readFileName(name)).toEqual(found);
});

test("a name that is written reads back", () => {
  expect(messageFileName(AT + 42, "bob")).toBe("2026-05-04_093015_042_bob.md");
  for (const sender of ["bob", "007", "2_go"])
    expect(readFileName(messageFileName(AT + 42, sender))).toEqual({ at: AT + 42, sender });
  expect(formatTime(AT)).toBe("2026-05-04 09:30:15 UTC");
});
