import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { readRole } from "../../../../src/core/protocol/settings/read-role.ts";
import { readWorkflow } from "../../../../src/core/protocol/settings/read-workflow.ts";
import { rolesOf, workflowSchema } from "../../../../src/core/protocol/settings/workflow.ts";

const FIRST =
  "stages:\n  - id: plan\n    title: Plan\n    role: planner\n  - id: work\n    title: Work\n    role: engineer\n";

test.each(readdirSync("bot/workflows"))("%s reads as strict YAML does, and every role has a preset", (file) => {
  const text = readFileSync(`bot/workflows/${file}`, "utf8");
  const trimmed = (value) =>
    JSON.parse(JSON.stringify(value), (_key, part) => (typeof part === "string" ? part.trim() : part));
  const workflow = readWorkflow(text, file);
  expect(trimmed(workflow)).toEqual(trimmed(workflowSchema.parse(parse(text))));
  expect(readWorkflow(`\ufeff${text.replaceAll("\n", "\r\n")}`, file)).toEqual(workflow);
  for (const role of rolesOf(workflow))
    expect(readRole(readFileSync(`agents/_presets/${role}.md`, "utf8"), role).text).toBeTruthy();
});

test.each([
  ["after: [plna]", 'there is no stage "plna" above it. Did you mean "plan"?'],
  ["after: [work]", 'there is no stage "work" above it'],
  ["gates: [tests]", '"tests" is not a gate'],
  ["gates: [review:engineer]", "cannot review its own stage"],
  ["for_each: plan", "<stage>.<key>"],
  ["back_to: ship", "is not a stage that it comes after"],
  ["partial: true", "partial needs for_each"],
  ["instructions: Do {{item}}", "{{item}} has no value here"],
  ["outputs: [../x]", "not a path inside the project"],
  ["instuctions: Go", 'Did you mean "instructions"?'],
  ["attempts: 0", "must be more than 0"],
])("%s is refused with its line", (line, fault) => {
  const read = () => readWorkflow(`${FIRST}    ${line}\n`, "w.yaml");
  expect(read).toThrow(/^w\.yaml:8: /);
  expect(read).toThrow(fault);
});

test.each([
  ["", "stages is missing"],
  [FIRST.replace("id: work", "id: Plan"), 'w.yaml:5: stage "Plan": an earlier stage has this id'],
  [FIRST.replace("    role: engineer\n", ""), "w.yaml:5: stages.role is missing"],
])("%j is refused", (text, fault) => {
  expect(() => readWorkflow(text, "w.yaml")).toThrow(fault);
});

test("the manual's example is a valid workflow", () => {
  const [, example] = /```yaml\n(.*?)```/s.exec(readFileSync("docs/workflows.md", "utf8"));
  expect(rolesOf(readWorkflow(example, "example"))).toEqual(["documenter", "reviewer"]);
});
