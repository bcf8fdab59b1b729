import * as z from "zod/mini";
import { id, listOf, parseItems, text, title } from "./json-fields.ts";
import { asTitle } from "./markdown.ts";
import { inSequence, type Plan, type PlanItem, paragraphs, stateOf } from "./plan.ts";

const storySchema = z.object({
  id: z.optional(id),
  title,
  description: text,
  acceptanceCriteria: text,
  notes: text,
  priority: text,
  passes: text,
  // Ralph itself has none of these, but the tools that grew from it do.
  status: text,
  dependsOn: listOf(id),
  dependencies: listOf(id),
});

/** Stories are done one after another, the lowest `priority` first. */
export function readRalph(data: Record<string, unknown>, place: string): Plan | undefined {
  if (!Array.isArray(data.userStories)) return undefined;
  const rank = ({ priority }: { priority: string }): number => Number(/\d+(?:\.\d+)?/.exec(priority)?.[0] ?? 1e9);
  const stories = parseItems(storySchema, data.userStories, place, "userStories").sort((a, b) => rank(a) - rank(b));
  const items = stories.map(
    (story, n): PlanItem => ({
      id: story.id ?? `story ${n + 1}`,
      title: asTitle(story.title),
      state: /^(?:true|yes|1)$/i.test(story.passes) ? "finished" : stateOf(story.status),
      dependsOn: [...story.dependsOn, ...story.dependencies],
      notes: paragraphs(story.description, story.notes, story.id && `It is ${story.id} in the plan.`),
      acceptance: story.acceptanceCriteria,
    }),
  );
  const description = text.parse(data.description);
  return {
    kind: "ralph",
    name: text.parse(data.branchName),
    title: asTitle(description || text.parse(data.project)) || undefined,
    context: description,
    items: items.some(({ dependsOn }) => dependsOn.length > 0) ? items : inSequence(items),
    warnings: [],
  };
}
