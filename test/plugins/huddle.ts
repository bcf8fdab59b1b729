import { existsSync } from "node:fs";
import { stringify } from "yaml";
import { project } from "../support/project.ts";
import { CHANNEL, discordServer, TOKEN } from "./discord-server.ts";

export const FOLDER = "system-agents/plugins/discord-huddle";

/** A project whose discord-huddle is pointed at a loopback server. */
export async function huddle(settings = {}, options = {}) {
  const discord = await discordServer();
  const p = await project({ ...options, env: { DISCORD_API_URL: `${discord.url}/api` } });
  await p.ok("plugin", "add", "discord-huddle");
  p.write(`${FOLDER}/.env`, `DISCORD_BOT_TOKEN=${TOKEN}\n`);
  p.write(`${FOLDER}/config.yaml`, `channel: ${CHANNEL}\n${Object.keys(settings).length ? stringify(settings) : ""}`);
  const command = ["plugin", "run", "discord-huddle", "sync"];
  const mirrored = () =>
    existsSync(p.at("system-agents/chatrooms/discord"))
      ? p.messages().filter(({ body }) => body.startsWith("Discord message"))
      : [];
  return {
    p,
    discord,
    mirrored,
    texts: () => mirrored().map(({ body }) => body.split("\n").slice(1).join("\n")),
    sync: () => p.ok(...command),
    trySync: (options) => p.start(command, options),
  };
}
