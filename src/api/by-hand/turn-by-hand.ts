import { existsSync } from "node:fs";
import { liveTurnOf } from "../../core/board/state.ts";
import { Failure } from "../../core/protocol/failure.ts";
import { readName } from "../../core/protocol/names.ts";
import { ABILITIES, isModel, isPerson } from "../../core/protocol/settings/abilities.ts";
import { openInteractive } from "../../providers/start/interactive.ts";
import { sendControl } from "../../store/lock/control.ts";
import { markSession } from "../../store/lock/sessions.ts";
import { agentNamed, loadSettings } from "../../store/settings.ts";
import { readView } from "../../store/view.ts";
import type { Workspace } from "../../store/workspace.ts";
import { workFolderOf } from "../../turns/folders/work-folder.ts";
import { launchFor } from "../../turns/launch.ts";
import { keepSession, keptSession, withSession } from "../../turns/sessions.ts";
import { theUser } from "../caller.ts";
import { foldAnywhere } from "../fold.ts";
import { refuseUnconfirmed } from "../run/consent.ts";
import { brief } from "./brief.ts";
import { openTurn } from "./open-turn.ts";
import { noteShown } from "./shown.ts";

/** Opens an agent's session on the user's terminal, with its briefing, in the folder that its task is in. */
export async function turnByHand(workspace: Workspace, name: string): Promise<number> {
  theUser(workspace, "open an agent's session");
  const settings = loadSettings(workspace);
  const agent = agentNamed(settings, readName(name));
  if (isPerson(agent) || (isModel(agent) && !ABILITIES[agent.provider].interactive)) {
    throw new Failure(
      `${agent.name} has no CLI to open. Read its turn with: rounds brief --as ${agent.name}, and end it with: rounds end-turn --as ${agent.name}`,
    );
  }
  await refuseUnconfirmed(workspace, settings);
  const release = markSession(workspace, agent.name);
  try {
    await openTurn(workspace, agent.name, "session");
    const view = readView(workspace);
    const open = liveTurnOf(view.state, agent.name);
    const cwd = (open && workFolderOf(workspace, open.id)?.cwd) || workspace.project;
    const { turn, text, shown } = await brief(view, agent.name, { via: isModel(agent) ? "tools" : "commands" });
    noteShown(workspace, agent.name, { mail: shown, task: turn.task });
    const fresh = launchFor(workspace, view.settings, turn, cwd, text);
    const resumable = existsSync(keptSession(workspace, agent.name)?.cwd ?? "");
    const { exitCode, session } = await openInteractive(resumable ? withSession(workspace, fresh, "preserve") : fresh);
    if (session) keepSession(workspace, fresh, session);
    return exitCode;
  } finally {
    release();
    await foldAnywhere(workspace);
    sendControl(workspace, { kind: "release", agent: agent.name });
  }
}
