import { SEPARATOR, type TestResult } from "../test-result.ts";
import type { LineReader } from "./reader.ts";

const TEST_POINT = /^( *)(not )?ok(?: +(\d+))?(?: +-)?(?: +(.*))?$/;
const PLAN = /^(TAP version \d+|1\.\.\d+)\b/;
const DIRECTIVE = /(?:^|\s)#\s*(skip|todo|time=).*$/i;

/** TAP 12 to 14. A subtest is indented, and comes before its parent. */
export function tapReader(): LineReader {
  const points: (TestResult & { depth: number })[] = [];
  let isTap = false;
  let yamlEnd: string | undefined;
  let afterPoint = false;
  return {
    read(line) {
      if (yamlEnd !== undefined) {
        if (line === yamlEnd) yamlEnd = undefined;
        return;
      }
      if (afterPoint && /^ +---$/.test(line)) yamlEnd = line.replace("---", "...");
      isTap ||= PLAN.test(line);
      const point = TEST_POINT.exec(line);
      afterPoint = !!point;
      if (!point) return;
      const [, indent = "", not, , text = ""] = point;
      const title =
        text
          .replace(DIRECTIVE, "")
          .replace(/\\([#\\])/g, "$1")
          .trim() || "(unnamed)";
      const depth = indent.length;
      for (const child of points.slice(points.findLastIndex((other) => other.depth <= depth) + 1))
        child.name = `${title}${SEPARATOR}${child.name}`;
      const skipped = /^(skip|todo)$/i.test(DIRECTIVE.exec(text)?.[1] ?? "");
      points.push({ file: "", name: title, depth, status: skipped ? "skipped" : not ? "failed" : "passed" });
    },
    results: () => (isTap ? points.map(({ file, name, status }) => ({ file, name, status })) : []),
  };
}
