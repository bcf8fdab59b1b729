import type { StartOption } from "../core/protocol/advice.ts";

// The labels of the controls that messages name. The page and the server share them.

export const OPTION_LABELS: Record<StartOption, string> = {
  "take-changes": "Take my uncommitted changes along",
  "in-place": "Work in the project's folder",
};

export const TRUST_LABEL = "I trust these";

export const mergeLabel = (branch: string): string => `Merge ${branch} into it first`;
