import { isPair, isScalar, parseDocument, visit } from "yaml";

/** The keys whose values are prose, in which the `#` of `issue #42` starts no comment. */
const PROSE = ["description", "title", "instructions", "acceptance", "headline"];

/**
 * If the lines are valid YAML, the `yaml` library decides where each value ends, and the comment after it is cut off.
 * Any other text is left to the lenient reader, which goes by what the schema expects.
 */
export function withoutYamlComments(lines: string[]): string[] {
  let text = lines.join("\n");
  if (!/\S[ \t]+#/.test(text)) return lines;
  const document = parseDocument(text, { schema: "failsafe", uniqueKeys: false, prettyErrors: false });
  if (document.errors.length > 0) return lines;
  const ends: number[] = [];
  visit(document, {
    Scalar(role, { type, range, source = "" }, path) {
      const parent = path.at(-1);
      const isProse = isPair(parent) && isScalar(parent.key) && PROSE.includes(String(parent.key.value).toLowerCase());
      if (type === "PLAIN" && role !== "key" && range && !isProse && !endsInQuotes(source)) ends.push(range[1]);
    },
  });
  for (const end of ends.toReversed()) text = text.slice(0, end) + text.slice(end).replace(/^[ \t]+#.*/, "");
  return text.split("\n");
}

/** YAML would cut the command `grep "a # b"` short. */
const endsInQuotes = (value: string): boolean => /(^|[\s(=])["']/.test(value.replace(/"[^"]*"|'[^']*'/g, "_"));
