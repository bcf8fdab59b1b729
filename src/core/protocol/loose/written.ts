import { MAX_ALIASES, MAX_MESSAGE_BYTES } from "../limits.ts";
import { Misread } from "./misread.ts";

export interface Entry {
  key: string;
  value: Written;
  /** The line of the key. An alias has its value elsewhere. */
  line: number;
}

/** A value as the `yaml` library read it: as text, a list or a map. The readers prefer this to the raw text. */
export interface Parsed {
  text?: string;
  items?: Written[];
  entries?: Entry[];
}

/**
 * The raw text of a value in a YAML-like file. YAML infers types from the text, and so misreads `[API] add` and `1.10`.
 * Here the caller says which type it expects: text, a list, a map or data.
 */
export class Written {
  /** Set in a settings file that is valid YAML. */
  parsed?: Parsed;

  constructor(
    /** What follows the key or the dash on its own line. */
    readonly head: string,
    /** The lines below that belong to it, with their indentation. */
    readonly rest: string[],
    readonly line: number,
    readonly source: Source,
    /** Where the head of a list's item starts. */
    readonly column = 0,
  ) {}

  get raw(): string {
    return this.rest.length === 0 ? this.head : `${this.head}\n${this.rest.join("\n")}`;
  }

  get isBlank(): boolean {
    return (this.head === "" || /^#(?:\s|$)/.test(this.head)) && !this.rest.some(hasContent);
  }
}

/** Lines as one value. `line` is the number of the first. */
export const written = (lines: string[], line: number): Written => new Written("", lines, line - 1, new Source(lines));

export const indentOf = (line: string): number => line.search(/[^ \t\u00a0]|$/);
export const hasContent = (line: string): boolean => /^\s*[^\s#]/.test(line);

const ALIAS = /(?<=^|[\s[,])\*([\w-]+)(?=$|[\s,\]}])/g;

/** The anchors of one file. `&x` and `*x` are text unless the file has both. */
class Source {
  private anchors?: Map<string, Written>;
  private wanted?: Set<string>;
  private aliases = 0;
  private copied = 0;

  constructor(private readonly lines: string[]) {}

  resolve(value: Written): Written {
    if (value.parsed) return value;
    if (value.head[0] === "&") return this.anchor(value);
    const target = this.anchors?.get(/^\*([\w-]+)(?:\s+#.*)?$/.exec(value.head)?.[1] ?? "");
    if (!target) return value;
    this.copied += target.raw.length;
    if (++this.aliases <= MAX_ALIASES && this.copied <= MAX_MESSAGE_BYTES) return target;
    throw new Misread(
      `it has over ${MAX_ALIASES} YAML aliases, or they copy over 1 MiB. Write the values out.`,
      value.line,
    );
  }

  private anchor(value: Written): Written {
    const [mark = "", name = ""] = /^&([\w-]+)(?:\s+|$)/.exec(value.head) ?? [];
    this.wanted ??= new Set(aliasesIn(this.lines.join("\n")));
    if (!this.wanted.has(name)) return value;
    const target = new Written(value.head.slice(mark.length), value.rest, value.line, this, value.column);
    this.anchors ??= new Map();
    this.anchors.set(name, target);
    if (!aliasesIn(target.raw).some((alias) => this.anchors?.has(alias))) return target;
    throw new Misread(`the YAML anchor &${name} holds aliases itself. Write the values out.`, value.line);
  }
}

const aliasesIn = (text: string): string[] => [...text.matchAll(ALIAS)].map((match) => match[1] ?? "");
