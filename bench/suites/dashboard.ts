import { messageFileName } from "../../src/core/protocol/message/file-name.ts";
import { writeMessage } from "../../src/core/protocol/message/write-message.ts";
import { project, REPORT, script } from "../../test/support/project.ts";
import { dashboard, launchChromium } from "../../test/web/dashboard.ts";
import { onTestFinished } from "../lib/lifetime.ts";
import { atMost, figure, type Options, printTable } from "../lib/table.ts";
import { median } from "../lib/timing.ts";
import { plainMessage, sizedProject } from "../lib/workspace.ts";

/** Each view, with what it draws last. */
const VIEWS = {
  overview: ".figure",
  board: ".task-card",
  timeline: ".task-card",
  rooms: ".message",
};

const code = (lines: number): string => `seq ${lines} | sed "s/.*/export const value& = compute(&, 'text');/"`;

/** Each with the shell line that writes it. */
const LARGE_GOALS = {
  "200 files and 10,000 lines": `for f in $(seq 200); do ${code(50)} > file$f.ts; done`,
  "one file of 10,000 lines": `${code(10_000)} > file.ts`,
  "2,000 small files": "for f in $(seq 2000); do echo 'export const a = 1;' > file$f.ts; done",
  "a minified line of 2 MB": `{ ${code(1)}; ${code(42_000)} | tr -d '\\n'; } > bundle.js`,
};

export default async function dashboardSuite({ quick }: Options): Promise<void> {
  const [tasks, messages, runs] = quick ? [100, 1000, 1] : [1000, 10_000, 5];
  const p = await sizedProject({ tasks, messages });
  const browser = await launchChromium();
  onTestFinished(() => browser.close());

  // Each load has a new server and a new browser context, so nothing is warm.
  async function open(view: keyof typeof VIEWS) {
    const server = await dashboard(p);
    const page = await browser.newPage();
    /** The time of the frame in which something that matches is first there. */
    const drawn = (selector: string, text = ""): Promise<number> =>
      page
        .waitForFunction(
          ([selector, text]) =>
            [...document.querySelectorAll(selector)].some(({ textContent }) => textContent.includes(text)) &&
            Date.now(),
          [selector, text],
        )
        .then((handle) => handle.jsonValue());
    const start = Date.now();
    await page.goto(`${server.url}#/${view}`, { waitUntil: "commit" });
    const ms = (await drawn(VIEWS[view])) - start;
    return { ms, drawn, close: () => page.close().then(() => server.child.kill()) };
  }

  const rows = [];
  for (const view of Object.keys(VIEWS)) {
    const times = [];
    for (let run = 0; run < runs; run++) {
      const { ms, close } = await open(view);
      times.push(ms);
      await close();
    }
    rows.push({ Work: `from opening the ${view} to its content`, ...atMost(median(times), 1000, " ms") });
  }

  const changes = {
    "from the journal's new task to its card": {
      view: "board",
      selector: ".task-card",
      async make(title: string): Promise<number> {
        await p.ok("task", "add", title, "--priority", "high");
        return JSON.parse(p.read("system-agents/bot/journal.jsonl").trimEnd().split("\n").at(-1)).at;
      },
    },
    "from a new message file to its text": {
      view: "rooms",
      selector: ".message",
      make(subject: string): number {
        const message = { ...plainMessage(0), subject };
        p.write(`system-agents/chatrooms/general/${messageFileName(Date.now(), message.from)}`, writeMessage(message));
        return Date.now();
      },
    },
  };
  for (const [Work, { view, selector, make }] of Object.entries(changes)) {
    const { drawn, close } = await open(view);
    const times = [];
    for (let run = 0; run < 2 * runs; run++) {
      const text = `News ${view} ${run}.`;
      const [shown, made] = await Promise.all([drawn(selector, text), make(text)]);
      times.push(shown - made);
    }
    rows.push({ Work, ...atMost(median(times), 300, " ms") });
    await close();
  }
  for (const [shape, write] of Object.entries(LARGE_GOALS))
    rows.push({
      Work: `from opening a goal of ${shape} to its diff`,
      ...atMost(await largeGoal(browser, write, runs), 1000, " ms"),
    });
  console.log(`${figure(tasks)} open tasks and ${figure(messages)} messages, in Chromium ${browser.version()}.\n`);
  printTable(rows);
}

/** The time until its first lines are coloured and can be commented on. */
async function largeGoal(browser, write: string, runs: number): Promise<number> {
  const p = await project({ git: true, inPlace: false, agents: { alice: script(`${write}; ${REPORT}`) } });
  await p.ok("run", "Write many files");
  const times = [];
  for (let run = 0; run < runs; run++) {
    const server = await dashboard(p);
    const page = await browser.newPage();
    const start = Date.now();
    await page.goto(`${server.url}#/overview?task=T-001`, { waitUntil: "commit" });
    const drawn = await page.waitForFunction(
      () => document.querySelector(".code-line:has(button) .hljs-keyword") && Date.now(),
    );
    times.push((await drawn.jsonValue()) - start);
    await page.close();
    server.child.kill();
  }
  return median(times);
}
