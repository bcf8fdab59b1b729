import { staffOf, topLeads } from "../../core/board/team.ts";
import { EXIT, Failure } from "../../core/protocol/failure.ts";
import type { View } from "../../store/view.ts";

/** Who gets a goal: the agent that was named, the lead, or the only agent that can do it. Otherwise agents claim it. */
export function assigneeFor({ settings, preview }: View, to?: string): string | undefined {
  if (to) return to;
  const { team } = preview.state;
  const leads = topLeads(team);
  if (leads.length > 1)
    throw new Failure(`There are several leads: ${leads.join(", ")}. Pick one with --to NAME.`, EXIT.usage);
  const staff = staffOf(team);
  const able = settings.agents.filter(({ name, permissions }) => staff.includes(name) && permissions !== "read-only");
  return leads[0] ?? (able.length === 1 ? able[0]?.name : undefined);
}
