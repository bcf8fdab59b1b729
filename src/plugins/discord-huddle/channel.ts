import { DiscordAPIError, RateLimitError, REST } from "@discordjs/rest";
import {
  type APIMessage,
  type APIUser,
  MessageFlags,
  type RESTPostAPIChannelMessageJSONBody,
  Routes,
} from "discord-api-types/v10";
import { Failure } from "../../core/protocol/failure.ts";
import { CONFIG_FILE, NAME } from "./config.ts";
import { retried } from "./retry.ts";

/** The most that Discord gives in one answer. */
const PAGE = 100;
/** A longer rate limit is waited out between syncs, not inside a hook. */
const LONGEST_WAIT_MS = 10_000;

export class RateLimited extends Failure {
  constructor(readonly until: number) {
    super(`Discord's rate limit holds until ${new Date(until).toISOString()}. Nothing is lost.`);
  }
}

/** Discord will never take this message. */
export class Rejected extends Failure {}

const byId = (a: { id: string }, b: { id: string }): number => Number(BigInt(a.id) - BigInt(b.id));

/** One Discord channel. The client library keeps to the rate limits. */
export class Channel {
  private readonly rest: REST;

  constructor(
    readonly id: string,
    token: string,
    api?: string,
  ) {
    this.rest = new REST({
      ...(api && { api }),
      retries: 0,
      timeout: 10_000,
      rejectOnRateLimit: ({ retryAfter }) => retryAfter > LONGEST_WAIT_MS,
    }).setToken(token);
  }

  async ownId(): Promise<string> {
    return (await this.call<APIUser>(() => this.rest.get(Routes.user()))).id;
  }

  /** Every message after `id`, oldest first. */
  async *after(id: string): AsyncGenerator<APIMessage> {
    for (let cursor = id; ; ) {
      const page = await this.page({ after: cursor });
      yield* page;
      cursor = page.at(-1)?.id ?? cursor;
      if (page.length < PAGE) return;
    }
  }

  /** The ids of the newest messages, oldest first. */
  async newest(count: number): Promise<string[]> {
    const ids: string[] = [];
    while (ids.length < count) {
      const page = await this.page(ids[0] ? { before: ids[0] } : {});
      ids.unshift(...page.map(({ id }) => id));
      if (page.length < PAGE) break;
    }
    return ids.slice(-count);
  }

  /**
   * Throws if the bot lacks Read Message History. Discord then lists no messages and gives no error, but it refuses a
   * request for the channel's last message.
   */
  async refuseIfHidden(): Promise<void> {
    const get = <T>(route: `/${string}`) =>
      this.call<T | undefined>(() =>
        this.rest.get(route).catch((error) => {
          // The last message may have been deleted.
          if (!(error instanceof DiscordAPIError && error.status === 404)) throw error;
        }),
      );
    const last = (await get<{ last_message_id?: string | null }>(Routes.channel(this.id)))?.last_message_id;
    if (last) await get(Routes.channelMessage(this.id, last));
  }

  /** Returns the message's id. Discord deduplicates by `nonce` for a few minutes, so a retry is safe. */
  async post(content: string, nonce: string): Promise<string> {
    const body: RESTPostAPIChannelMessageJSONBody = {
      content,
      nonce,
      enforce_nonce: true,
      allowed_mentions: { parse: [] },
      flags: MessageFlags.SuppressEmbeds,
    };
    return (await this.call<APIMessage>(() => this.rest.post(Routes.channelMessages(this.id), { body }))).id;
  }

  private async page(from: { after?: string; before?: string }): Promise<APIMessage[]> {
    const query = new URLSearchParams({ ...from, limit: String(PAGE) });
    return (await this.call<APIMessage[]>(() => this.rest.get(Routes.channelMessages(this.id), { query }))).sort(byId);
  }

  private async call<T>(request: () => Promise<unknown>): Promise<T> {
    try {
      return (await retried(
        request,
        (error) => error instanceof DiscordAPIError || error instanceof RateLimitError,
      )) as T;
    } catch (error) {
      throw failureOf(error);
    }
  }
}

function failureOf(error: unknown): Failure {
  if (error instanceof RateLimitError) return new RateLimited(Date.now() + error.retryAfter);
  const { message } = error as Error;
  if (!(error instanceof DiscordAPIError))
    return new Failure(`Discord cannot be reached (${message}). Nothing is lost: the next sync goes on from here.`);
  switch (error.status) {
    case 400:
      return new Rejected(`Discord refused a request: ${message}`);
    case 401:
      return new Failure(`Discord does not take the token. Check DISCORD_BOT_TOKEN in plugins/${NAME}/.env.`);
    case 403:
      return new Failure(
        `Discord says "${message}". Give the bot View Channel, Read Message History and Send Messages there.`,
      );
    default:
      return new Failure(`Discord says "${message}". Check the channel in ${CONFIG_FILE}.`);
  }
}
