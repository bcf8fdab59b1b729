import { expect, test } from "vitest";
import { project, REPORT, script } from "../support/project.ts";
import { openPage } from "./browser.ts";

test("every file and line of a large change can be reached, and a landing that fails says why", async () => {
  const work = [
    "for n in $(seq 100 199); do echo $n > file$n.txt; done",
    "seq 500 | sed 's/^/row /' > long.txt",
    "{ printf '%3000s' '' | tr ' ' x; echo TAIL; } > minified.js",
    "mv old.txt new.txt; echo '{}' > package-lock.json",
  ];
  const p = await project({
    git: true,
    inPlace: false,
    agents: { alice: script(`${work.join("; ")}; ${REPORT}`) },
    files: { "old.txt": "a\nb\nc\n" },
    config: { checks: { apart: "test ! -f mine.txt -o ! -f long.txt || { echo they clash; exit 1; }" } },
  });
  await p.ok("run", "Write");
  const { page, region, press, sees } = await openPage(p, "overview?task=T-001");
  const names = page.getByRole("navigation", { name: "Changed files" });
  const file = (name) => page.getByRole("group", { name });
  await sees("104 files", names);
  expect(await file("long.txt").count()).toBe(0);

  await names.getByText("minified.js").click();
  await sees("renamed from old.txt", file("new.txt"));
  expect(await file("package-lock.json").getAttribute("open")).toBeNull();
  expect(await file("minified.js").innerText()).not.toContain("TAIL");
  await press("Show 2004 more characters");
  await sees("TAIL", file("minified.js"));

  await names.getByText("long.txt").click();
  for (const row of [200, 400]) await file("long.txt").getByText(`row ${row}`).scrollIntoViewIfNeeded();
  await press("Comment on line 500");
  await page.keyboard.type("Why so many?");

  p.write("mine.txt", "");
  await p.git("add", "mine.txt");
  await p.git("commit", "-qm", "Mine");
  const asked = page.waitForEvent("dialog").then((question) => question.accept().then(() => question.message()));
  await press("Land on main");
  expect(await asked).toContain("without your 1 comment");
  await sees("they clash", region("Deliver"));
});
