import MarkdownIt from "markdown-it";
import { expect, test } from "vitest";
import { inert, quoted } from "../../../src/api/report/markdown.ts";

const render = (text) => MarkdownIt({ html: true, linkify: true }).render(text);
const outsideCode = (html) => html.replace(/<code>.*?<\/code>/gs, "");

test.each([
  "Closes #1, fixes acme/app#2 and GH-3",
  "cc @all and @acme/team",
  "![x](https://example.test/x.png) [a](b) <img src=x> www.example.test",
  "a ` b @all",
  "``a` @all `b``",
  "\\`@all\\` `x`@all`",
  "<!-- rounds -->",
  "&commat;all &#35;1",
  "```\n@all\n\n# Approved",
])("an agent's words stay text in a pull request: %j", (text) => {
  const html = render(quoted(text)).replace(/<\/?(?:blockquote|p)>/g, "");
  expect(outsideCode(html)).not.toMatch(/[<@]|(?<!&amp;)#\d|GH-\d|:\/\//);
});

test("ordinary words and code spans are left as they are", () => {
  const text = "Run `npm test` (twice): snake_case works, 3 - 1 = 2.";
  expect(inert(text)).toBe(text);
});
