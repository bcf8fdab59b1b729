import { configSchema } from "../core/protocol/settings/config.ts";
import { editorSchema } from "../core/protocol/settings/json-schema.ts";
import { pluginSchema } from "../core/protocol/settings/plugin.ts";
import { workflowSchema } from "../core/protocol/settings/workflow.ts";
import { huddleSchema } from "./discord-huddle/config.ts";

/** The build writes each to `dist/schemas`, and `rounds init` to `bot/schemas`. */
export const SCHEMAS = {
  config: editorSchema(configSchema, "rounds: bot/config.yaml"),
  workflow: editorSchema(workflowSchema, "rounds: a workflow"),
  plugin: editorSchema(pluginSchema, "rounds: plugin.yaml"),
  "discord-huddle": editorSchema(huddleSchema, "rounds: the settings of discord-huddle"),
};
