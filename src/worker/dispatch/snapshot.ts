import { readFileSync, statSync } from "node:fs";
import { basename, relative } from "node:path";
import { unreadMail } from "../../core/board/mail.ts";
import { emptyState, type State } from "../../core/board/state.ts";
import type { Turn } from "../../core/board/turn.ts";
import { Failure } from "../../core/protocol/failure.ts";
import { ABILITIES } from "../../core/protocol/settings/abilities.ts";
import { roleSchema } from "../../core/protocol/settings/role.ts";
import { holdsSecret } from "../../providers/start/extras.ts";
import { escapeFault } from "../../store/inside.ts";
import { readRoomMessage } from "../../store/rooms/rooms.ts";
import { type Agent, agentNamed, type Settings } from "../../store/settings.ts";
import { CONFIG, type Workspace } from "../../store/workspace.ts";
import { type Content, readTree } from "../../system/files/file-tree.ts";
import { redact } from "../../system/secrets/redact.ts";
import { keyReferences } from "../../turns/keys.ts";
import { pack, packState } from "../file-transfer.ts";
import type { CheckPayload, TurnPayload } from "../wire.ts";
import type { Link } from "./link.ts";

type File = [path: string, content: Content];
type Layout = Pick<CheckPayload, "source" | "prefix" | "folder" | "files" | "keys">;

export function checkSnapshot(link: Link, checks: Record<string, string>): Layout {
  const { setup, copy, limits } = link.context.settings.config;
  return layout(link, [[CONFIG, settings(CONFIG, { checks, setup, copy, limits: limitsOf(limits) })]]);
}

/** What a worker needs of the workspace for one turn: the board, the settings, and the agent's own files and mail. */
export function turnSnapshot(link: Link, turn: Turn): Layout & Pick<TurnPayload, "state"> {
  const { workspace, settings } = link.context;
  const role = agentNamed(settings, turn.agent);
  const state = stateFor(link.context.store.preview().state, turn);
  const home = `agents/${role.folder}`;
  const files = [
    configFile(settings, role),
    ...settings.agents.map((agent) => roleFile(agent.folder === role.folder ? agent : outline(agent))),
    ...[`${home}/CLAUDE.md`, `${home}/checkpoint.md`].flatMap((path) => fileAt(workspace, path)),
    ...[`${home}/knowhow`, `${home}/.claude/skills`, "memory"].flatMap((path) => filesBelow(workspace, path)),
    ...messageIds(state).flatMap((id) => messageFiles(workspace, id)),
  ];
  return { ...layout(link, files), state: packState(state) };
}

/** A message with its attachments. */
export function messageFiles(workspace: Workspace, id: string): File[] {
  const message = readRoomMessage(workspace, id);
  const attached = (message?.attachments ?? []).map((path) => `${id.split("/")[0]}/${path}`);
  return (message ? [id, ...attached] : []).flatMap((path) => fileAt(workspace, `chatrooms/${path}`));
}

function layout({ context, repo, source }: Link, files: File[]): Layout {
  const packed = pack(new Map(files), (text) => context.note(text));
  const folder = basename(context.workspace.root);
  return {
    source,
    prefix: relative(repo.top, repo.project),
    folder,
    files: packed,
    keys: keyReferences(context.settings),
  };
}

const messageIds = ({ mail }: State): string[] => [...mail.values()].flatMap(({ id, text }) => (text ? [] : id));

/** The part of the state that a worker needs to validate messages, without other agents' mail. */
function stateFor(state: State, turn: Turn): State {
  const { agent } = turn;
  const { round, phase, nextTask, nextRequest, updatedAt, team, tasks, keys, archived, memory, nextMemory } = state;
  const own: State = {
    ...emptyState(),
    ...{ round, phase, nextTask, nextRequest, updatedAt, team, tasks, keys, archived, memory, nextMemory },
    work: new Map([...state.work].map(([id, work]) => [id, { ...work, checkpoint: undefined, handoff: undefined }])),
    turns: new Map([[turn.id, turn]]),
    mail: new Map(unreadMail(state, agent).map((mail) => [mail.id, mail])),
    questions: new Map([...state.questions].filter(([, { from, to }]) => from === agent || to.includes(agent))),
  };
  for (const [id, request] of state.requests) {
    const { from, task } = request;
    own.requests.set(id, from === agent ? request : { id, from, task, subject: "", body: "" });
  }
  for (const [room = "", name] of messageIds(own).map((id) => id.split("/")))
    own.seen.set(room, `${own.seen.get(room) ?? ""}${name}/`);
  return own;
}

/** A provider's `path` is one of this machine's, and `notify` is for this machine alone. */
function configFile({ config }: Settings, { provider }: Agent): File {
  const { checks, gates, setup, copy, allow, uses, limits } = config;
  const { args = [], env = {} } = config.providers[provider] ?? {};
  refuseSecrets(CONFIG, env);
  const providers = { [provider]: { args, env } };
  return [CONFIG, settings(CONFIG, { checks, gates, setup, copy, allow, uses, limits: limitsOf(limits), providers })];
}

const limitsOf = (limits: Settings["config"]["limits"]): object => ({
  attempts: limits.attempts,
  turn_timeout: `${limits.turn_timeout}ms`,
  silence_timeout: `${limits.silence_timeout}ms`,
});

/** Turns on `fallback` and `escalate` entries run locally, so the worker is not sent those. */
const NO_ALTERNATIVES = { fallback: [], escalate: [] };

/** The public part of another agent's role. */
function outline({ name, folder, description, provider, status, reports_to }: Agent): Agent {
  const command = ABILITIES[provider].needsCommand ? "false" : undefined;
  return {
    ...roleSchema.parse({ description, provider, status, reports_to, command }),
    ...NO_ALTERNATIVES,
    name,
    folder,
    text: "",
  };
}

function roleFile({ name: _, folder, text, description, ...fields }: Agent): File {
  const path = `agents/${folder}/role.md`;
  refuseSecrets(path, fields.env);
  const header = settings(path, { description: redact(description), ...fields, ...NO_ALTERNATIVES }).data;
  return [path, { data: Buffer.from(`---\n${header}---\n${text}\n`) }];
}

/** Refuses a setting that contains a secret. Masking it would make its command fail for no visible reason. */
function settings(path: string, values: object): Content {
  const lines = Object.entries(values).flatMap(([key, value]) => {
    const line = `${key}: ${JSON.stringify(value)}\n`;
    if (redact(line) !== line) throw secretIn(path, key);
    return value === undefined ? [] : line;
  });
  return { data: Buffer.from(lines.join("")) };
}

function refuseSecrets(path: string, env: Record<string, string>): void {
  const secret = Object.entries(env).find(([name, value]) => holdsSecret(name, value));
  if (secret) throw secretIn(path, secret[0]);
}

const secretIn = (path: string, key: string): Failure =>
  new Failure(
    `${path}: ${key} holds a secret, and none may cross the queue. Export it on the workers, and refer to it.`,
  );

function fileAt(workspace: Workspace, path: string): File[] {
  if (escapeFault(workspace, path) || !statSync(workspace.path(path), { throwIfNoEntry: false })?.isFile()) return [];
  return [[path, { data: readFileSync(workspace.path(path)) }]];
}

const filesBelow = (workspace: Workspace, path: string): File[] =>
  escapeFault(workspace, path) ? [] : [...readTree(workspace.path(path), `${path}/`)];
