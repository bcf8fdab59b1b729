import * as z from "zod/mini";
import { theUser } from "../api/caller.ts";
import { commitShown, dropShown, landShown, wantPullRequestOf } from "../api/dashboard/landing.ts";
import { type Started, startRun } from "../api/dashboard/start-run.ts";
import { fold } from "../api/fold.ts";
import { type Acted, createdIn } from "../api/messages/act.ts";
import { markRead } from "../api/messages/mail.ts";
import { send } from "../api/messages/send.ts";
import { addTask, cancel, respond, stop, tell, updateTask } from "../api/messages/verbs.ts";
import { revise } from "../api/revise.ts";
import { allow } from "../api/team/allow.ts";
import { setAgentStatus } from "../api/team/lifecycle.ts";
import { Failure } from "../core/protocol/failure.ts";
import { USER } from "../core/protocol/message/message.ts";
import { oneLine } from "../core/protocol/text/plain-text.ts";
import type { Workspace } from "../store/workspace.ts";
import { withUploads } from "./attachments.ts";
import { endText } from "./failure-text.ts";
import { parsed } from "./parsed.ts";
import { readStartInput } from "./start-fields.ts";

const text = z.optional(z.string());
const count = z.optional(z.int().check(z.positive()));
/** Validated later by the message parser and the board's rules, as a command's options are. */
const fields = z.record(z.string(), z.string());
const shown = { goal: z.string(), tip: z.string(), target: z.string() };
const comment = z.object({ file: z.string(), line: count, code: text, words: z.string() });

export type Actions = ReturnType<typeof actionsOn>;

/** Every change that the page can make. Each has a command that does the same. */
export function actionsOn(workspace: Workspace) {
  const user = () => theUser(workspace, "use the dashboard");
  return {
    respond: validated(
      { verb: z.enum(["approve", "reject", "answer"]), ref: z.string(), words: text, report: text },
      (given) => respond(workspace, given.verb, given.ref, given.words, given.report).then(receipt),
    ),
    addTask: validated({ title: z.string(), fields }, (given) =>
      addTask(workspace, user(), given.title, given.fields).then(receipt),
    ),
    updateTask: validated({ ref: z.string(), fields }, (given) =>
      updateTask(workspace, user(), given.ref, given.fields).then(receipt),
    ),
    cancel: validated({ ref: z.string(), words: text }, ({ ref, words }) =>
      cancel(workspace, ref, words).then(receipt),
    ),
    markRead: validated({ ids: z.array(z.string()) }, ({ ids }) => markRead(workspace, ids).then(() => ({}))),
    allow: validated({ rule: z.string(), agent: text }, async ({ rule, agent }) => {
      const allowed = allow(workspace, rule, agent);
      // Fold now, so that the tasks which this unblocks show as pending at once.
      await fold(workspace);
      return allowed;
    }),
    wake: validated({ agent: z.string() }, ({ agent }) => setAgentStatus(workspace, agent, "active").name),
    land: validated(shown, (given) => landShown(workspace, given)),
    commit: validated(shown, (given) => commitShown(workspace, given)),
    drop: validated(shown, (given) => dropShown(workspace, given)),
    pullRequest: validated(shown, (given) => wantPullRequestOf(workspace, given)),
    revise: validated(
      { goal: z.string(), words: text, comments: z.array(comment), merge: text },
      ({ goal, ...request }) => revise(workspace, goal, request),
    ),
    tell: validated({ agent: z.string(), words: z.string() }, ({ agent, words }) => tell(workspace, agent, words)),
    stop: validated({ agent: text }, async ({ agent }) => ({ stopped: await stop(workspace, agent) })),
    send: validated(
      { room: z.string(), to: text, text: z.string(), "files[]": z.optional(z.array(z.file())) },
      (given) => {
        const { room, to, "files[]": files = [] } = given;
        const words = given.text.replaceAll("\r\n", "\n").trim() || files.map(({ name }) => name).join(", ");
        if (!words) throw new Failure("Nothing was posted. Write something, or attach a file.");
        const subject = oneLine(words.split("\n", 1)[0] ?? "", 72);
        const message = { room, to: to || undefined, subject, body: subject === words ? "" : words };
        return withUploads(files, (attach) => send(workspace, user(), message, { attach }));
      },
    ),
    start: validated(
      { fields: z.optional(fields), shown: text, answers: z.array(z.tuple([z.string(), z.boolean()])) },
      (given) =>
        startRun(workspace, readStartInput(given.fields ?? {}), { ...given, answers: new Map(given.answers) }).then(
          withPageSummary,
        ),
    ),
  };
}

/** What the bot said to the user's message. */
function receipt({ events, notes }: Acted): { said: string[]; created: string[] } {
  const replies = events.flatMap((event) => (event.kind === "notice" && event.to === USER ? [event.text] : []));
  const said = events.length > 0 ? replies : ["Posted. The run has yet to take it up."];
  return { said: [...said, ...notes], created: createdIn(events) };
}

/** The run's own summary ends in commands to type, so a run that ended at once gets one for the page. */
function withPageSummary(started: Started): Started {
  if (started.kind !== "ended" || !started.end) return started;
  const { log, end, task } = started;
  const summary =
    end.kind === "finished" && !task
      ? "Nothing is left to do. For new work, press Run and type a goal."
      : `The run ${endText(end)}`;
  return { ...started, said: [log, summary].filter(Boolean).join("\n") };
}

function validated<Shape extends z.core.$ZodShape, Result>(shape: Shape, act: (given: Given<Shape>) => Result) {
  const schema = z.object(shape);
  return (given: Given<Shape>): Result => act(parsed(schema, given) as Given<Shape>);
}

type Given<Shape extends z.core.$ZodShape> = z.output<z.ZodMiniObject<Shape>>;
