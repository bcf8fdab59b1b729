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
 * Claude Code does not honour a backslash before all of them, and a rule that matches nothing fails silently.
 */
export function pathRule(tool: "Read" | "Edit", path: string, below = ""): string {
  return `${tool}(/${path.replace(/[\\*[\](){}]/g, "?")}${below})`;
}

export function toolOf(rule: string): string {
  return rule.replace(/\(.*/s, "");
}

/** Whether `rule` grants what the narrow rule of a denial would. A wildcard never reaches into a second command. */
export function covers(rule: string, narrow: string): boolean {
  if (rule === narrow || rule === toolOf(narrow) || narrow.startsWith(`${rule}__`)) return true;
  if (toolOf(narrow) === "Bash" && /[;&|<>`]|\$\\\(/.test(narrow)) return false;
  const pattern = rule
    .replace(/[\\^$.+?()[\]{}|]/g, "\\$&")
    .replace(/[ :]\*\\\)$/, "( *)?\\)")
    .replace(/\*+/g, ".*");
  return new RegExp(`^${pattern}$`).test(narrow);
}
