import type { Command } from "commander";
import { callerOf } from "../../api/caller.ts";
import { send } from "../../api/messages/send.ts";
import { AGENT_MESSAGE_TYPES, USER } from "../../core/protocol/message/message.ts";
import { findWorkspace } from "../../store/workspace.ts";
import { AS_FLAG, collect, fieldsSet, given, SET_FLAG, textOrInput } from "../options.ts";
import { print, warn } from "../terminal.ts";

type Flags = Partial<Record<"as" | "type" | "ref" | "subject" | "body", string>> &
  Partial<Record<"to" | "set" | "attach", string[]>>;

export function register(program: Command): void {
  program
    .command("send")
    .description("post a message")
    .showHelpAfterError("(other fields go by --set KEY=VALUE; add --help for the usage)")
    .argument("[room]", "a room, or an agent for the room that you share with it (default: general)")
    .option(...AS_FLAG)
    .option("--to <name>", "whom it wakes; repeat it for more", collect)
    .option("--type <type>", `one of ${AGENT_MESSAGE_TYPES.join(", ")}`)
    .option("--ref <id>", "the task that it is about")
    .requiredOption("--subject <text>", "one line")
    .option("--body <text>", "- for standard input")
    .option(...SET_FLAG)
    .option("--attach <file>", "a file to copy into the room; repeat it for more", collect)
    .action((room: string | undefined, { as, to, type, ref, subject, body, set, attach }: Flags) => {
      const workspace = findWorkspace();
      const own = given({ room, to: to?.join(","), type, ref, subject, body: textOrInput(body) });
      const caller = callerOf(workspace, as);
      const { file, warnings } = send(workspace, caller, { ...fieldsSet(set), ...own }, { attach });
      warn(warnings);
      const aboutWork = type !== undefined && type !== "message" && !caller.turn;
      print([
        `Posted as ${file}.`,
        aboutWork &&
          type !== "task-create" &&
          !as &&
          caller.name === USER &&
          "It is from the user. An agent adds --as NAME.",
        aboutWork && /^task/i.test(type) && "The board shows it once the bot has folded.",
      ]);
    });
}
