import { parseXml, type XmlElement } from "@rgrove/parse-xml";
import { SEPARATOR, type TestResult } from "../test-result.ts";

/** The tests of a JUnit XML report. Any other text, or a report that was cut short, has none. */
export function readJUnit(xml: string): TestResult[] {
  try {
    // Runners leave a terminal's escapes in failure messages, and XML forbids those.
    const { root } = parseXml(xml.replace(/[^\P{Cc}\t\n\r]|&#(x1b|27);/giu, ""), { ignoreUndefinedEntities: true });
    return root && /^testsuites?$/.test(root.name) ? testsIn(root, "") : [];
  } catch {
    return [];
  }
}

const childrenOf = (element: XmlElement): XmlElement[] =>
  element.children.filter((child): child is XmlElement => child.type === "element");

function testsIn(suite: XmlElement, outerFile: string): TestResult[] {
  const file = suite.attributes.file ?? outerFile;
  return childrenOf(suite).flatMap((child) => {
    if (child.name === "testsuite") return testsIn(child, file);
    return child.name === "testcase" ? [testCase(child, file)] : [];
  });
}

function testCase(element: XmlElement, suiteFile: string): TestResult {
  const { name = "", classname = "", file = suiteFile } = element.attributes;
  const has = (tag: string): boolean => childrenOf(element).some((child) => child.name === tag);
  const status = has("failure") || has("error") ? "failed" : has("skipped") ? "skipped" : "passed";
  if (!file) return { file: classname, name, status };
  // pytest repeats the file as a dotted module: in the class name, or as the name of a file that did not load.
  const module = file.replace(/\.py$/, "").replaceAll("/", ".");
  if (!classname && name === module) return { file, name: "", status };
  const suite = `${classname}.`.startsWith(`${module}.`) ? classname.slice(module.length + 1) : classname;
  return { file, name: suite ? `${suite}${SEPARATOR}${name}` : name, status };
}
