import bash from "highlight.js/lib/languages/bash";
import c from "highlight.js/lib/languages/c";
import cpp from "highlight.js/lib/languages/cpp";
import csharp from "highlight.js/lib/languages/csharp";
import css from "highlight.js/lib/languages/css";
import go from "highlight.js/lib/languages/go";
import ini from "highlight.js/lib/languages/ini";
import java from "highlight.js/lib/languages/java";
import javascript from "highlight.js/lib/languages/javascript";
import json from "highlight.js/lib/languages/json";
import kotlin from "highlight.js/lib/languages/kotlin";
import markdown from "highlight.js/lib/languages/markdown";
import php from "highlight.js/lib/languages/php";
import python from "highlight.js/lib/languages/python";
import ruby from "highlight.js/lib/languages/ruby";
import rust from "highlight.js/lib/languages/rust";
import scss from "highlight.js/lib/languages/scss";
import sql from "highlight.js/lib/languages/sql";
import swift from "highlight.js/lib/languages/swift";
import typescript from "highlight.js/lib/languages/typescript";
import xml from "highlight.js/lib/languages/xml";
import yaml from "highlight.js/lib/languages/yaml";
import { createLowlight } from "lowlight";

const lowlight = createLowlight({
  bash,
  c,
  cpp,
  csharp,
  css,
  go,
  ini,
  java,
  javascript,
  json,
  kotlin,
  markdown,
  php,
  python,
  ruby,
  rust,
  scss,
  sql,
  swift,
  typescript,
  xml,
  yaml,
});
lowlight.registerAlias({ xml: ["vue", "svelte"] });

export interface Piece {
  text: string;
  class?: string;
}

type Node = ReturnType<typeof lowlight.highlight>["children"][number];

/** Each line in coloured pieces. The lines are read together, so that a string or a comment may span several. */
export function highlight(path: string, lines: string[]): Piece[][] {
  const language = path.slice(path.lastIndexOf(".") + 1);
  if (!lowlight.registered(language)) return lines.map((text) => [{ text }]);
  const found: Piece[][] = [[]];
  function walk(node: Node, scope?: string): void {
    if (node.type === "element")
      for (const child of node.children) walk(child, String(node.properties.className).split(",")[0]);
    if (node.type !== "text") return;
    for (const [n, text] of node.value.split("\n").entries()) {
      if (n > 0) found.push([]);
      if (text) found.at(-1)?.push({ text, class: scope });
    }
  }
  for (const node of lowlight.highlight(language, lines.join("\n")).children) walk(node);
  return found;
}
