import { type Document, isAlias, isMap, isScalar, isSeq, LineCounter, type ParsedNode, parseDocument } from "yaml";
import { MAX_ALIASES, MAX_YAML_DATA } from "../limits.ts";
import { hasContent, type Parsed, Written, written } from "../loose/written.ts";

/** The keys whose values are prose, in which the `#` of `issue #42` starts no comment. */
const PROSE = ["description", "title", "instructions", "acceptance", "headline"];

/**
 * Reads a settings file with the `yaml` library. Each value also keeps its raw text, which the lenient reader falls back
 * on where YAML would lose something, or finds another type than the schema expects, as in `test: [ -f a ]`. A file
 * that YAML refuses has only its raw text, and is split into values by the lenient reader.
 */
export function readYaml(lines: string[], firstLine: number): Written {
  const whole = written(lines, firstLine);
  const text = `${lines.join("\n")}\n`;
  // The first test saves loading the library.
  if (!lines.some(hasContent) || text.length > MAX_YAML_DATA) return whole;
  const lineCounter = new LineCounter();
  const options = { schema: "failsafe", uniqueKeys: false, prettyErrors: false, logLevel: "silent" } as const;
  const document = parseDocument(text, { ...options, lineCounter });
  if (document.errors.length > 0 || !document.contents) return whole;
  const reader = new NodeReader(text, document, lineCounter, whole);
  const parsed = reader.parse(document.contents);
  // The lenient reader words the error for too many aliases.
  if (reader.aliases > MAX_ALIASES) return whole;
  return Object.assign(whole, { parsed });
}

/** Gives YAML a second try at one value of a file that it refused, so that one odd line changes the meaning of no other. */
export function readYamlValue(value: Written, key: string): Written {
  // Only the lenient reader knows the anchors in the rest of such a file.
  if (value.parsed || /(?:^|[\s[,])[&*][\w-]/.test(value.raw)) return value;
  const entries = readYaml([`${JSON.stringify(key)}: ${value.head}`, ...value.rest], value.line).parsed?.entries;
  return (entries?.length === 1 && entries[0]?.value) || value;
}

/** Turns the nodes of one document into `Written` values. */
class NodeReader {
  aliases = 0;
  private readonly anchored = new Map<unknown, Written>();

  constructor(
    private readonly text: string,
    private readonly document: Document,
    private readonly lineCounter: LineCounter,
    private readonly whole: Written,
  ) {}

  /** What YAML makes of a node, unless that is unlikely to be what was meant. */
  parse(node: ParsedNode): Parsed {
    if (isScalar(node)) return node.type === "PLAIN" && this.spansLines(node) ? {} : { text: String(node.value ?? "") };
    if (isSeq(node)) {
      if (node.items.some((item) => hasCustomTag(item) || this.isMiscut(item, node.flow))) return {};
      return { items: node.items.map((item) => this.value(item, item.range[0])) };
    }
    if (!isMap(node)) return {};
    const entries = [];
    for (const { key, value } of node.items) {
      // To YAML, `{turns:5}` is a key without a value, and `title: {goal}: plan` ends in a value without a key.
      if (!isScalar(key) || !key.value || !value) return {};
      const { line } = this.place(key.range[0]);
      if ((node.flow || line === this.place(value.range[0]).line) && this.isMiscut(value, node.flow)) return {};
      const name = String(key.value);
      const afterColon = this.text.indexOf(":", key.range[1]) + 1;
      const isProse = PROSE.includes(name.toLowerCase());
      entries.push({ key: name, line, value: this.value(value, afterColon, isProse) });
    }
    return { entries };
  }

  /** `from` is where the value's raw text starts. */
  private value(node: ParsedNode, from: number, isProse = false): Written {
    const target = isAlias(node) && this.anchored.get(node.resolve(this.document));
    if (target) {
      this.aliases++;
      return target;
    }
    const [start, end] = [node.range[0], endOf(node)];
    const restOfLine = this.text.slice(end, this.text.indexOf("\n", end - 1));
    const source = this.text.slice(start, end);
    const isPlain = !isScalar(node) || node.type === "PLAIN";
    // YAML would drop the `#42` of a sentence, the end of `grep "a # b"`, and the `!` of `! grep a`.
    const keepsRest = isPlain && (isProse || hasOpenQuote(source)) && restOfLine.includes("#");
    const raw = this.text.slice(from, end) + (keepsRest ? restOfLine : "");
    const [head = "", ...rest] = raw.trimEnd().split("\n");
    const bare = (node.anchor ? head.replace(`&${node.anchor}`, "") : head).trim();
    const { line, column } = this.place(from);
    const value = new Written(
      isProse && !source ? bare : bare.replace(/^#.*/, ""),
      rest,
      line,
      this.whole.source,
      column,
    );
    value.parsed = isScalar(node) && (keepsRest || hasCustomTag(node)) ? {} : this.parse(node);
    if (node.anchor) this.anchored.set(node, value);
    return value;
  }

  /**
   * Whether YAML has put the boundary between two items or entries in the wrong place: at the comma of
   * `[Bash(echo a, b)]`, or not at all before a line that is indented one step too far.
   */
  private isMiscut(node: ParsedNode, inFlow = false): boolean {
    if (!isScalar(node) || node.type !== "PLAIN") return false;
    const source = this.text.slice(node.range[0], node.range[1]);
    return inFlow ? /\([^)]*$/.test(source) || hasOpenQuote(source) : /\n\s*(?:- |[\w-]+[:：](?!\/))/.test(source);
  }

  /** YAML joins the lines of plain text, while each line of a command is a command. */
  private spansLines({ range }: ParsedNode): boolean {
    return this.text.slice(range[0], range[1]).includes("\n");
  }

  private place(offset: number): { line: number; column: number } {
    const { line, col } = this.lineCounter.linePos(offset);
    return { line: this.whole.line + line, column: col - 1 };
  }
}

/** Where a node's text ends. The range of a block list or map also covers the comment after it. */
function endOf(node: ParsedNode): number {
  const last = isMap(node) ? node.items.at(-1)?.value : isSeq(node) && node.items.at(-1);
  return last && !(node as { flow?: boolean }).flow ? endOf(last) : node.range[1];
}

const hasCustomTag = ({ tag }: ParsedNode): boolean => !!tag && !tag.startsWith("tag:yaml.org");

const hasOpenQuote = (text: string): boolean => /(^|[\s(=])["']/.test(text.replace(/"[^"]*"|'[^']*'/g, "_"));
