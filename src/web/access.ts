import { randomBytes, timingSafeEqual } from "node:crypto";
import type { MiddlewareHandler } from "hono";

export const LOOPBACK = "127.0.0.1";

const NO_TOKEN =
  "This address is from an earlier start of the dashboard, or lacks its token. Open the whole address that `rounds ui` printed last. What you had typed is there.";

/** Authenticates requests. The token is in each URL, as a browser would send a cookie to every port of the host. */
export class Access {
  private readonly token = secret();
  private ticket? = secret();
  private readonly hosts: string[];
  readonly url: string;
  readonly openUrl: string;

  constructor(port: number) {
    this.hosts = [LOOPBACK, "localhost"].map((name) => new URL(`http://${name}:${port}`).host);
    this.url = `http://${this.hosts[0]}/?token=${this.token}`;
    this.openUrl = `http://${this.hosts[0]}/?ticket=${this.ticket}`;
  }

  readonly check: MiddlewareHandler = async (c, next) => {
    const { host = "", origin, "sec-fetch-site": fetchSite = "none", "sec-fetch-dest": destination } = c.req.header();
    if (!this.hosts.includes(host)) return c.text(`The dashboard answers only at ${this.hosts.join(" and ")}.`, 403);
    const followsLink = c.req.path === "/" && destination === "document";
    const foreign = origin
      ? origin !== `http://${host}`
      : !followsLink && fetchSite !== "none" && fetchSite !== "same-origin";
    if (foreign) return c.text("The dashboard answers only its own page.", 403);

    if (this.ticket && matches(c.req.query("ticket"), this.ticket)) {
      this.ticket = undefined;
      return c.redirect(this.url);
    }
    if (matches(c.req.query("token"), this.token)) return next();
    return c.text(NO_TOKEN, 401);
  };
}

const secret = (): string => randomBytes(24).toString("hex");

function matches(given: string | undefined, wanted: string): boolean {
  const [a, b] = [Buffer.from(given ?? ""), Buffer.from(wanted)];
  return a.length === b.length && timingSafeEqual(a, b);
}
