/** A test as its source file declares it. */
export interface DeclaredTest {
  title: string;
  /** The source from its title to the next test or suite. */
  body: string;
  skipped: boolean;
}

/** Each ends at the test's title. `marks` are its modifiers or attributes. */
const DECLARATIONS = [
  /(?:^|[;{])[ \t]*(?:await |t\.|Deno\.)?(?<marks>[xf]?(?:it|test|specify)(?:\.\w+)*)[ (]\s*(["'`])(?<title>(?:\\.|(?!\2).)*)\2/gm,
  /^(?<marks>(?:[ \t]*@.*\n){0,20})[ \t]*(?:async )?def (?<title>test\w*)/gm,
  /^func (?<title>Test(?!Main\b)\w+)/gm,
  /^[ \t]*(?<marks>(?:#\[ignore.*\]\s*)?#\[(?:\w+::)?test\b.*?\]\s*(?:#\[.*?\]\s*)*)(?:pub )?(?:async )?fn (?<title>\w+)/gm,
  /^[ \t]*(?<marks>(?:@Disabled.*\s*)?@Test\s+(?:@.*\s+){0,20})(?:public )?(?:void|fun) (?<title>\w+)/gm,
];
const SUITE = /^[ \t]*(describe|suite|context|class)\b/m;

/** Finds the tests of JavaScript, Ruby, Python, Go, Rust and Java by their usual forms. It parses no language. */
export function declaredTests(source: string): DeclaredTest[] {
  const found = DECLARATIONS.flatMap((form) => [...source.matchAll(form)]).sort((a, b) => a.index - b.index);
  return found.map(({ 0: head, index, groups: { title = "", marks = "" } = {} }, n) => ({
    title: title.replace(/\\(.)/g, "$1"),
    body: source.slice(index + head.length, found[n + 1]?.index).split(SUITE)[0] ?? "",
    skipped: /^x|\.(skip|todo)\b|skip\b|xfail|ignore|Disabled/.test(marks),
  }));
}
