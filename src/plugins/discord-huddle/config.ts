import * as z from "zod/mini";
import { readName, roomFault } from "../../core/protocol/names.ts";
import { readSettings } from "../../core/protocol/settings/read-settings.ts";
import { cite } from "../../core/protocol/text/plain-text.ts";

export const NAME = "discord-huddle";
export const CONFIG_FILE = `plugins/${NAME}/config.yaml`;

const ID = /^\d{1,20}$/;

export const huddleSchema = z.strictObject({
  channel: z._default(z.string(), ""),
  room: z._default(z.string(), "discord"),
  history: z._default(z.int().check(z.nonnegative()), 50),
  people: z._default(z.array(z.string()), []),
  summaries: z._default(z.boolean(), true),
  needs: z._default(z.boolean(), true),
  note_agent: z.optional(z.string()),
  note_after: z._default(z.int().check(z.positive()), 20),
  attachment_mb: z._default(z.number().check(z.nonnegative()), 10),
});

export type HuddleConfig = z.infer<typeof huddleSchema>;

export function readHuddleConfig(text: string): HuddleConfig {
  return readSettings(text, huddleSchema, CONFIG_FILE, {
    finish(config, refuse) {
      // Copy Link gives the same id, at the end of an address.
      const channel = config.channel.replace(/^https:\/\/[\w.]*discord\.com\/channels\/[^/]+\/(\d+)\/?$/, "$1");
      if (channel === "") refuse(["channel"], "no channel is set. Add: channel: <the channel's id>");
      if (!ID.test(channel)) refuse(["channel"], `${cite(channel)} is not a channel's id, which is all digits.`);
      const named = config.people.findIndex((person) => !ID.test(person));
      if (named >= 0) {
        const fault = `${cite(config.people[named] ?? "")} is not a user id. Anyone can take a name, so give the id's digits.`;
        refuse(["people", named], fault);
      }
      const room = readName(config.room.replace(/^#/, ""));
      const fault = roomFault(room);
      if (fault) refuse(["room"], `${fault}.`);
      return { ...config, channel, room, note_agent: config.note_agent && readName(config.note_agent) };
    },
  });
}
