// A Discord channel on loopback, as far as Discord's documentation describes the routes that the plugin uses.
// `discord.fault` may answer for any request: "429", "500", "drop" (before it is handled), "lose" (after) or "cut" (midway).
import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { onTestFinished } from "vitest";

export const TOKEN = "scripted-token.for_the.loopback-server";
export const CHANNEL = "912345678901234567";
export const BOT = { id: "900000000000000001", username: "huddle", bot: true };
export const ANA = { id: "900000000000000002", username: "ana", global_name: "Ana" };
export const GUEST = { id: "900000000000000003", username: "guest" };

export async function discordServer() {
  const files = new Map();
  let lastId = 0n;
  let limitedUntil = 0;
  const discord = {
    url: "",
    messages: [],
    nonces: new Map(),
    requests: [],
    /** What Discord's documentation forbids, and a request that came before a rate limit was over. */
    violations: [],
    retryAfter: 0.05,
    /** The bot lacks Read Message History. */
    hidesHistory: false,
    fault: (_request) => undefined,
    posted: () => discord.messages.filter(({ author }) => author === BOT).map(({ content }) => content),
    say(author, content, more = {}) {
      const now = BigInt(Date.now() - 1_420_070_400_000) << 22n;
      lastId = now > lastId ? now : lastId + 1n;
      const message = {
        id: String(lastId),
        type: 0,
        author,
        content,
        attachments: [],
        embeds: [],
        mentions: [],
        ...more,
      };
      discord.messages.push(message);
      return message;
    },
    file(filename, data) {
      const id = String(7000 + files.size);
      files.set(`/files/${id}`, data);
      return { id, filename, size: data?.length ?? 1, url: `${discord.url}/files/${id}` };
    },
  };

  const page = (query) => {
    const limit = Number(query.get("limit") ?? 50);
    if (limit > 100 || (query.has("after") && query.has("before"))) discord.violations.push(`query ${query}`);
    const messages = discord.hidesHistory ? [] : discord.messages;
    const found = query.has("after")
      ? messages.filter(({ id }) => BigInt(id) > BigInt(query.get("after"))).slice(0, limit)
      : messages.filter(({ id }) => !query.has("before") || BigInt(id) < BigInt(query.get("before"))).slice(-limit);
    return found.reverse();
  };
  const create = ({ content, nonce, enforce_nonce, allowed_mentions }) => {
    if (content.length > 2000 || !content.isWellFormed() || nonce?.length > 25) discord.violations.push("content");
    if (allowed_mentions?.parse?.length !== 0) discord.violations.push("allowed_mentions");
    if (content.includes("forbidden"))
      return [400, { code: 200000, message: "Message was blocked by automatic moderation" }];
    if (!enforce_nonce || !discord.nonces.has(nonce)) discord.nonces.set(nonce, discord.say(BOT, content));
    return [200, discord.nonces.get(nonce)];
  };
  const route = ({ method, headers }, { pathname, searchParams }, body) => {
    if (pathname.startsWith("/files/")) {
      if (headers.authorization) discord.violations.push("the token went to the file server");
      return files.get(pathname) ? [200, files.get(pathname)] : [404, {}];
    }
    if (headers.authorization !== `Bot ${TOKEN}`) return [401, { code: 0, message: "401: Unauthorized" }];
    if (pathname === "/api/v10/users/@me") return [200, BOT];
    if (pathname === `/api/v10/channels/${CHANNEL}`)
      return [200, { id: CHANNEL, last_message_id: discord.messages.at(-1)?.id ?? null }];
    if (discord.hidesHistory && pathname.startsWith(`/api/v10/channels/${CHANNEL}/messages/`))
      return [403, { code: 50001, message: "Missing Access" }];
    if (pathname !== `/api/v10/channels/${CHANNEL}/messages`) return [404, { code: 10003, message: "Unknown Channel" }];
    return method === "POST" ? create(body) : [200, page(searchParams)];
  };

  const server = createServer(async (request, response) => {
    const url = new URL(request.url, discord.url);
    const body = request.method === "POST" ? await json(request) : undefined;
    const seen = { method: request.method, path: url.pathname, number: discord.requests.length + 1 };
    const fault = await discord.fault(seen);
    discord.requests.push({ ...seen, fault });
    const isApi = url.pathname.startsWith("/api/");
    if (isApi && Date.now() < limitedUntil) discord.violations.push("too early after a 429");
    if (fault === "drop") return request.socket.destroy();
    if (fault === "500") return response.writeHead(500).end();
    if (fault === "429") {
      if (isApi) limitedUntil = Date.now() + discord.retryAfter * 1000;
      const headers = { "content-type": "application/json", "retry-after": String(discord.retryAfter) };
      const limit = { message: "You are being rate limited.", retry_after: discord.retryAfter, global: false };
      return response.writeHead(429, headers).end(JSON.stringify(limit));
    }
    const [status, answer] = route(request, url, body);
    if (fault === "lose") return request.socket.destroy();
    const bytes = Buffer.isBuffer(answer) ? answer : Buffer.from(JSON.stringify(answer));
    response.writeHead(status, { "content-type": "application/json", "content-length": bytes.length });
    return fault === "cut" ? response.write(bytes.subarray(0, 1), () => request.socket.destroy()) : response.end(bytes);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  discord.url = `http://127.0.0.1:${server.address().port}`;
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  return discord;
}
