import fc from "fast-check";

const PIECES = [
  ..."a|B|é|한|😀|1|e3|.5|0x1F|10:30|2026-03-25|no|Y|null|~|=|<<|---|...|tasks:|- |title: |status: x|&a |*a|: | #".split(
    "|",
  ),
  ..." \n\n\n\t\r\0\x1b\x7f\x85\xa0\u2028\u202e\u3000\ufeff\uffff\"'\\|>[]{},#:?!%@`",
  "\ud800",
  "\udc00",
  "\n  ",
  "\n---\n",
  "\ntasks:\n- x",
];
const of = (pieces) => fc.array(fc.constantFrom(...pieces), { maxLength: 7 }).map((parts) => parts.join(""));

/** Text that YAML, UTF-8 or git would like to change. */
export const awkwardText = fc.oneof(
  of(PIECES),
  of(PIECES).map((text) => `a${text}z`),
  of(["a\n", "\n", "  b", "# c", "\n- d", "\ntitle: e", "\n#", '"', "---"]),
  fc.string({ unit: "binary", maxLength: 8 }),
);

export const awkwardData = fc
  .oneof(awkwardText, fc.jsonValue({ maxDepth: 2 }), fc.array(awkwardText), fc.dictionary(awkwardText, awkwardText))
  .map((value) => JSON.parse(JSON.stringify(value)));
