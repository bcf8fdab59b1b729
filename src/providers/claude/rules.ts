/** A `*` in the line is a wildcard. */
export function commandRule(line: string): string {
  return `Bash(${line.trim().replace(/[\\()]/g, "\\$&")})`;
}

/** The line or pattern that a `Bash(…)` rule names. */
export function commandOf(rule: string): string | undefined {
  return /^Bash\((.+)\)$/s.exec(rule)?.[1]?.replace(/\\([\\()])/g, "$1");
}

/**
 * Two slashes make a path absolute. A character that means something in a pattern becomes `?`, "any one character":
 * Claude Code does not honour a backslash before all of them, and a rule that matches nothing fails in silence.
 */
export function pathRule(tool: "Read" | "Edit", path: string, below = ""): string {
  return `${tool}(/${path.replace(/[\\*[\](){}]/g, "?")}${below})`;
}

export function toolOf(rule: string): string {
  return rule.replace(/\(.*/s, "");
}
