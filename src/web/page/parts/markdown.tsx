import MarkdownIt, { type Token } from "markdown-it";
import { type ComponentChildren, h } from "preact";
import { useMemo } from "preact/hooks";
import { oneLine, plainText } from "../../../core/protocol/text/plain-text.ts";
import { Output } from "./blocks.tsx";
import { Linked } from "./labels.tsx";

const parser = new MarkdownIt({ html: false, linkify: true, breaks: true });
// `README.md` and `install.sh` are files here, and not hosts.
parser.linkify.set({ fuzzyLink: false, fuzzyEmail: false });
// Without this, `C:\dir\_x` loses a backslash before it can be told from plain text.
parser.core.ruler.disable("text_join");
// `&nbsp;`, `handlers[0](event)` and `[x]: y` are code far more often than markup, and parsing them would drop text.
parser.disable(["entity", "reference"]);
parser.validateLink = (url) => /^(https?:\/\/|mailto:)/i.test(url);
// Two globs in one paragraph would pair their `**` up as bold.
parser.inline.ruler.before("emphasis", "glob", (state, silent) => {
  const { src, pos } = state;
  if (!src.startsWith("**/", pos) || src[pos - 1] !== "/") return false;
  if (!silent) state.pending += "**";
  state.pos += 2;
  return true;
});

/** Underscores, single asterisks and backslashes are far more often part of a name, glob or path than Markdown. */
const isLiteral = ({ type, markup, info }: Token): boolean =>
  markup.startsWith("_") || type.startsWith("em_") || info === "escape";

/** Builds elements from the parser's tokens, so that no text is ever read as HTML. */
export function Markdown({ text }: { text: string }) {
  const tokens = useMemo(() => parser.parse(plainText(text), {}), [text]);
  return <div class="prose">{nodes(tokens.values())}</div>;
}

/** Plain text in which only `code spans` are marked up, for lines that mix an agent's words with commands and paths. */
export const WithCode = ({ text }: { text: string }) => (
  <>
    {text
      .split(/(?<!`)`([^`\n]+)`(?!`)/)
      .map((part, n) => (n % 2 === 1 ? <code>{plainText(part)}</code> : <Linked text={part} />))}
  </>
);

/** The start of a text on one line, without its markup. */
export function gist(text: string): string {
  const inlines = parser.parse(text.slice(0, 1000), {}).map(({ children }) => children ?? []);
  const words = (token: Token): string => (token.tag === "br" ? " " : isLiteral(token) ? token.markup : token.content);
  return oneLine(inlines.map((tokens) => tokens.map(words).join("")).join(" "), 200);
}

/** Takes tokens up to the one that closes the element they are in. */
function nodes(tokens: Iterator<Token>, inLink = false): ComponentChildren[] {
  const found: ComponentChildren[] = [];
  for (let token = tokens.next().value; token && token.nesting >= 0; token = tokens.next().value)
    found.push(token.nesting > 0 ? element(token, nodes(tokens, inLink || token.tag === "a")) : leaf(token, inLink));
  return found;
}

function element(token: Token, children: ComponentChildren[]): ComponentChildren {
  if (token.hidden) return children;
  if (token.tag === "a") return outward(token.attrGet("href"), children);
  if (isLiteral(token)) return [token.markup, children, token.markup];
  // The user may answer with an item's number, so each keeps the one that it was given.
  if (token.tag === "li" && token.info) return <li value={Number(token.info)}>{children}</li>;
  return h(/^h\d$/.test(token.tag) ? "h4" : token.tag, {}, children);
}

function leaf(token: Token, inLink: boolean): ComponentChildren {
  if (token.type === "inline") return nodes((token.children ?? []).values());
  // An image from elsewhere would tell its host that it was seen, so it is only linked.
  if (token.type === "image") return outward(token.attrGet("src"), token.content || "image");
  if (token.type === "fence" || token.type === "code_block") return <Output text={token.content} />;
  if (token.type === "code_inline") return <code>{token.content}</code>;
  if (token.tag === "br" || token.tag === "hr") return h(token.tag, {});
  if (isLiteral(token)) return token.markup;
  return inLink ? token.content : <Linked text={token.content} />;
}

function outward(href: string | null, children: ComponentChildren): ComponentChildren {
  if (!href) return children;
  return (
    <a href={href} title={href} target="_blank" rel="noopener noreferrer">
      {children}
    </a>
  );
}
