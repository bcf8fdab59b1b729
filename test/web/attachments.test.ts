import { symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { project } from "../support/project.ts";
import { dashboard } from "./dashboard.ts";

function form(text, ...files) {
  const data = new FormData();
  data.set("room", "general");
  data.set("text", text);
  for (const file of files) data.append("files[]", file);
  return data;
}

test("an uploaded file comes back whole, and only as a download", async () => {
  const p = await project();
  const page = await dashboard(p);
  const bytes = new Uint8Array([0, 255, 13, 10, 128]);
  const { file } = await page.act(
    "send",
    form("Two files", new File([bytes], "größe 1.bin"), new File(["<p>"], "a.html")),
  );

  const [{ attachments }] = await page.read("room", { name: "general", count: 1 });
  const [binary, html] = await Promise.all(
    attachments.map((name) => fetch(page.at("attachment", { message: file, name }))),
  );
  expect(new Uint8Array(await binary.arrayBuffer())).toEqual(bytes);
  expect(Object.fromEntries(html.headers)).toMatchObject({
    "content-type": "application/octet-stream",
    "content-disposition": "attachment; filename*=UTF-8''a.html",
    "content-security-policy": expect.stringContaining("sandbox"),
    "x-content-type-options": "nosniff",
  });
});

test("an empty message, a nameless file and too large a file post nothing", async () => {
  const p = await project();
  const page = await dashboard(p);
  await expect(page.act("send", form(" \n"))).rejects.toThrow("Write something, or attach a file");
  await expect(page.act("send", form("Hi", new File(["x"], "..")))).rejects.toThrow("is no name for a file");
  await expect(page.act("send", form("Hi", new File([new Uint8Array(26 * 2 ** 20)], "big")))).rejects.toThrow("25 MB");
  expect(p.messages()).toEqual([]);
});

test("an attachment that leads out of its room, or that no message lists, is not served", async () => {
  const p = await project({ files: { "private.txt": "private" } });
  const room = "system-agents/chatrooms/general";
  p.write(`${room}/attachments/listed.txt`, "listed");
  p.write(`${room}/attachments/unlisted.txt`, "private");
  symlinkSync(p.at("private.txt"), p.at(room, "attachments/link.txt"));
  const names = ["attachments/link.txt", "attachments"];
  const listed = JSON.stringify(["attachments/listed.txt", ...names]);
  p.write(`${room}/note.md`, `---\nfrom: user\nsubject: Files\nattachments: ${listed}\n---\n`);
  const page = await dashboard(p);
  const get = (name) => fetch(page.at("attachment", { message: "general/note.md", name }));

  expect(await (await get("attachments/listed.txt")).text()).toBe("listed");
  for (const name of [...names, "attachments/unlisted.txt", "../../../private.txt", p.at("private.txt")])
    expect((await get(name)).status, name).toBe(422);
});
