import type { Launch } from "../launch.ts";

/** The user's own MCP servers that a launch gets. Their tools can change anything, so a read-only turn gets none. */
export function userServers({ uses, permissions }: Launch): "all" | string[] {
  if (permissions === "read-only") return [];
  return uses.includes("mcp") ? "all" : uses.flatMap((use) => /^mcp:(.+)/.exec(use)?.[1] ?? []);
}

export function usesFault({ uses }: Launch): string | undefined {
  const unknown = uses.find((use) => !/^(skills|web|mcp|mcp:.+)$/.test(use));
  return unknown && `\`uses\` has no "${unknown}". Write skills, web, mcp or mcp:<server>.`;
}
