import { expect, test } from "vitest";
import { generalRule } from "../../src/providers/access/general-rule.ts";

test.each([
  ["npm install zod", "Bash(npm install *)"],
  ["cd web && npm install zod 2>&1 | tail -5", "Bash(npm install *)"],
  ["npm run e2e -- --headed", "Bash(npm run e2e *)"],
  ["python -m pytest -k 'a; b'", "Bash(python -m pytest *)"],
  ["node -e 'a()\nb()'", "Bash(node *)"],
  ["make test && docker compose up", "Bash(docker compose up *)"],
  ["rm -rf build", "Bash(rm -rf build)"],
  ["git -C .. push", "Bash(git -C .. push)"],
  ["npm ci && cargo test", "Bash(npm ci && cargo test)"],
  ["CI=1 npm test", "Bash(CI=1 npm test)"],
  ["for f in *; do\nnode $f\ndone", undefined],
])("%j is offered %s", (line, rule) => expect(generalRule(line, ["Bash(make *)"])).toBe(rule));
