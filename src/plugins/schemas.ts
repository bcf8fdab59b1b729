import { configSchema } from "../protocol/settings/config.ts";
import { editorSchema } from "../protocol/settings/json-schema.ts";
import { pluginSchema } from "../protocol/settings/plugin.ts";
import { workflowSchema } from "../protocol/settings/workflow.ts";
import { huddleSchema } from "./discord-huddle/config.ts";

/** The build writes each to `dist/schemas`, and `rounds init` to `bot/schemas`. */
export const SCHEMAS = {
  config: editorSchema(configSchema, "rounds: bot/config.yaml"),
  workflow: editorSchema(workflowSchema, "rounds: a workflow"),
  plugin: editorSchema(pluginSchema, "rounds: plugin.yaml"),
  "discord-huddle": editorSchema(huddleSchema, "rounds: the settings of discord-huddle"),
};
