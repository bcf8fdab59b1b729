export const SHELL_TOOLS = ["Bash", "Monitor"];
export const READ_TOOLS = ["Read", "Grep", "Glob"];
export const EDIT_TOOLS = ["Edit", "Write", "NotebookEdit"];

/** What the file tools may do beyond Claude Code's own defaults. All paths are real ones. */
export interface FileAccess {
  write: string[];
  readOnly: string[];
  /** If set, all else may be read, as the sandboxed shell can. */
  hidden?: string[];
}

/** Git's and Claude Code's own settings name commands that run outside any sandbox. */
export const isOwnSetting = (path: string): boolean => /\/(\.git|\.claude|\.mcp\.json)(\/|$)/i.test(path);
