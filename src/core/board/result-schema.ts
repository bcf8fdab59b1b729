import { Ajv, type ErrorObject, type Options, type ValidateFunction } from "ajv";
import { Ajv2020 } from "ajv/dist/2020.js";

import { oneLine } from "../protocol/text/plain-text.ts";

type Schema = Record<string, unknown>;

export function schemaFault(schema: Schema): string | undefined {
  const validate = compile(schema);
  return typeof validate === "string" ? validate : undefined;
}

export function resultFault(schema: Schema, result: unknown): string | undefined {
  if (result === undefined)
    return `it needs a \`result\` that meets the task's result_schema: ${oneLine(JSON.stringify(schema), 600)}`;
  const validate = compile(schema);
  if (typeof validate === "string") return validate;
  if (validate(result)) return undefined;
  const faults = (validate.errors ?? []).slice(0, 10).map(describe);
  return `its result does not meet the task's result_schema: ${faults.join("; ")}`;
}

/** Ajv's words leave out the value, which property is extra, what is allowed, and the schema's own `description`. */
function describe(error: ErrorObject): string {
  const { instancePath, keyword, data, parentSchema } = error;
  const hint =
    typeof parentSchema?.description === "string" && keyword !== "required"
      ? `. ${oneLine(parentSchema.description, 300).replace(/\.$/, "")}`
      : "";
  const value = keyword === "not" || keyword === "pattern" ? ` (${oneLine(JSON.stringify(data), 80)})` : "";
  return `result${instancePath}${value} ${demandOf(error, hint !== "")}${hint}`;
}

function demandOf({ keyword, message, params, schema }: ErrorObject, explained: boolean): string {
  const rule = oneLine(JSON.stringify(schema), 200);
  if (keyword === "not")
    return explained ? "is not allowed" : `is not allowed. Give a value that does not match ${rule}`;
  if (keyword === "false schema") return "is not allowed. Leave it out";
  if (keyword === "oneOf" || keyword === "anyOf")
    return `must match ${keyword === "oneOf" ? "exactly " : ""}one of ${rule}`;
  const detail = params.additionalProperty ?? params.unevaluatedProperty ?? params.allowedValues ?? params.allowedValue;
  return `${message}${detail === undefined ? "" : ` (${JSON.stringify(detail)})`}`;
}

const OPTIONS = { allErrors: true, verbose: true, strict: false, logger: false } as const;

/** An instance compiles its dialect's meta-schema to check a schema, which is slow. So one is kept for that alone. */
function dialect(create: (options: Options) => Ajv): (schema: Schema) => ValidateFunction {
  let checker: Ajv | undefined;
  return (schema) => {
    checker ??= create(OPTIONS);
    checker.validateSchema(schema, true);
    // A new instance, so that one task's `$id` means nothing to another's schema.
    return create({ ...OPTIONS, validateSchema: false }).compile(schema);
  };
}

const compileDraft = dialect((options) => new Ajv(options));
const compile2020 = dialect((options) => new Ajv2020(options));

function compile({ $schema, $async: _async, ...schema }: Schema): ValidateFunction | string {
  try {
    return /draft-0\d/.test(String($schema)) ? compileDraft(schema) : compile2020(schema);
  } catch (error) {
    return `result_schema is not a JSON Schema: ${(error as Error).message}`;
  }
}
