import * as z from "zod/mini";
import { workflowSchema } from "./settings/workflow.ts";

const text = z.optional(z.string());

/** The `proposal` of a request. It holds all that approving it does, so no later change to a file can widen it. */
export const proposalSchema = z.strictObject({
  /** `file` is the new agent's `role.md`. */
  agents: z._default(z.array(z.strictObject({ name: z.string(), preset: text, file: z.string() })), []),
  /** New values for the config, by keys such as `checks.test`. */
  config: z.optional(z.record(z.string(), z.unknown())),
  workflow: z.optional(
    z.strictObject({
      name: z.string(),
      definition: workflowSchema,
      /** The agents that play roles of another name. */
      cast: z._default(z.record(z.string(), z.string()), {}),
      from: text,
      artifacts: text,
    }),
  ),
});

export type Proposal = z.infer<typeof proposalSchema>;
export type Casting = NonNullable<Proposal["workflow"]>;

/** Whether it is about the team, a workflow or the config. Any other proposal is only put to the user. */
export const isTeamProposal = (proposal: object): boolean =>
  ["agents", "workflow", "config"].some((key) => key in proposal);
