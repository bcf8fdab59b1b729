import * as z from "zod/mini";
import { formatDuration } from "../text/amounts.ts";

type Node = Record<string, unknown>;

const DURATION = String.raw`^\s*(\d+(\.\d+)?\s*[A-Za-z]+\s*)+$`;
const AMOUNT = String.raw`^(\$|[Uu][Ss][Dd])? ?[\d.][\d,_. e]*[kKmM]? ?(\$|[Uu][Ss][Dd])?$`;
const YES_OR_NO = "^([Yy](es)?|[Nn]o?|[Oo](n|ff)|YES|NO|ON|OFF)$";

/**
 * A settings file's JSON Schema, for editors. The zod schema describes parsed values, so this adds the other forms that
 * `readSettings` accepts: `30m`, `20k`, a list without brackets, an empty key.
 */
export function editorSchema(schema: z.ZodMiniType, title: string): Node {
  const strict = z.toJSONSchema(schema, { io: "input", target: "draft-7", unrepresentable: "any" });
  return { title, ...asWritten(strict as Node, "", true) };
}

function asWritten(node: Node, key: string, mayBeEmpty = false): Node {
  const { $schema, definitions, description, default: preset, ...own } = withChildren(node);
  const isDuration = key.endsWith("timeout") && own.type === "integer";
  const forms: Node[] = isDuration ? [{ type: "string", pattern: DURATION }] : [own, ...otherForms(own)];
  if (mayBeEmpty) forms.push({ type: "null" });
  return {
    $schema,
    description,
    default: isDuration && typeof preset === "number" ? formatDuration(preset).replace(/\.0| 0[sm]$/, "") : preset,
    ...anyOf(forms),
    definitions,
  };
}

/** Merges forms of different types into one node, which gives clearer errors in editors than `anyOf`. */
function anyOf(forms: Node[]): Node {
  if (forms.length === 1) return forms[0] as Node;
  const areApart = forms.every((form) => form.type && !form.enum && !("const" in form));
  return areApart
    ? Object.assign({}, ...forms, { type: [...new Set(forms.flatMap(({ type }) => type))] })
    : { anyOf: forms };
}

function withChildren(node: Node): Node {
  const each = (children: unknown, mayBeEmpty: (key: string) => boolean): Node =>
    Object.fromEntries(
      Object.entries(children as Node).map(([key, child]) => [key, asWritten(child as Node, key, mayBeEmpty(key))]),
    );
  const { properties, definitions, additionalProperties: others, items, anyOf: options, required = [] } = node;
  return {
    ...node,
    ...(!!properties && { properties: each(properties, (key) => !(required as string[]).includes(key)) }),
    ...(!!definitions && { definitions: each(definitions, () => false) }),
    ...(typeof others === "object" && {
      additionalProperties: asWritten(others as Node, "", (others as Node).type === "object"),
    }),
    ...(!!items && { items: asWritten(items as Node, "") }),
    ...(Array.isArray(options) && { anyOf: options.map((option) => asWritten(option, "")) }),
  };
}

function otherForms({ type, items, enum: choices }: Node): Node[] {
  switch (type) {
    case "integer":
    case "number":
      return [{ type: "string", pattern: AMOUNT }];
    case "boolean":
      return [{ type: "string", pattern: YES_OR_NO }];
    case "string":
      // An editor parses `true` and `8080` as a boolean and a number, but we accept them as text.
      return choices ? [] : [{ type: "number" }, { type: "boolean" }];
    case "array":
      return [(items as Node).properties ? (items as Node) : { type: "string" }];
    default:
      return [];
  }
}
