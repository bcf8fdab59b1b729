import { expect, test } from "vitest";
import { shell, write } from "../support/scripted-model.ts";
import { userSettings, workspaceIsSafeIn } from "./claude-permissions.ts";
import { stage } from "./stage.ts";

test("a read-only turn writes nothing, whatever the user's settings allow", async () => {
  const at = await stage("claude");
  userSettings(at, { permissions: { allow: ["Bash", "Edit", "Write"], defaultMode: "acceptEdits" } });
  const attempts = [write(at.path("a"), "x"), shell("touch b"), shell("node -p 6*7 > c"), shell("git diff --output=d")];

  await at.run([attempts], { permissions: "read-only" });
  const review = await at.run([attempts, [shell("node -p '6*7'"), shell("git status"), shell("npm --version")]], {
    permissions: "read-only",
    checks: ["node -p '6*7'"],
    allow: ["Bash(npm --version *)"],
  });

  expect(["a", "b", "c", "d"].filter(at.has)).toEqual([]);
  expect(review.requests[2].results).toEqual([
    "42",
    expect.stringContaining("No commits"),
    expect.stringMatching(/^\d/),
  ]);
});

workspaceIsSafeIn("my [app] (v2) *?{a,b}!#é");

test("checks run exactly as configured, and nothing like them", async () => {
  const at = await stage("claude");
  const checks = ['node -e "console.log(1)" && node -p 2', "node -p 2*3", "cd . && A=1 node -p 8 | cat"];
  const result = await at.run([[...checks, "node -p 2+3"].map(shell)], { checks });
  expect(result.requests[1].results.slice(0, 3)).toEqual(["1\n2", "6", "8"]);
  expect(result.denied.map((denial) => denial.call)).toEqual(["Bash node -p 2+3"]);
});
