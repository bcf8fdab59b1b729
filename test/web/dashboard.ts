// `rounds ui` on a scratch project, and a page of it in the Chromium that is on the PATH.
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { until } from "../support/project.ts";

/** The address that a started `rounds ui` or `rounds demo --ui` prints. */
export function addressOf(child) {
  let printed = "";
  child.stdout.on("data", (text) => {
    printed += text;
  });
  return until(() => /^Dashboard: (\S+)\n/m.exec(printed)?.[1]);
}

export async function dashboard(p, ...args) {
  const child = p.start(["ui", ...args]);
  return { child, ...served(await addressOf(child)) };
}

/** Calls the server as its page does. */
export function served(url) {
  const at = (path, query = {}) => `${url.replace("/?", `/${path}?`)}&${new URLSearchParams(query)}`;
  const json = async (response) => {
    if (!response.ok) throw new Error(`${response.status} ${await response.text()}`);
    return response.json();
  };
  return {
    url,
    at,
    read: async (name, query?) => json(await fetch(at(`api/${name}`, query))),
    act: async (name, given) => {
      const body = given instanceof FormData ? given : JSON.stringify(given);
      return json(await fetch(at(`api/${name}`), { method: "POST", body }));
    },
  };
}

export async function launchChromium() {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const executablePath = folders.map((folder) => join(folder, "chromium")).find(existsSync);
  if (!executablePath) throw new Error("There is no chromium on the PATH. On Debian: apt-get install chromium");
  const { chromium } = await import("playwright-core");
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}
