import { Ajv, type ErrorObject, type ValidateFunction } from "ajv";
import { Ajv2020 } from "ajv/dist/2020.js";

type Schema = Record<string, unknown>;

export function schemaFault(schema: Schema): string | undefined {
  const validate = compile(schema);
  return typeof validate === "string" ? validate : undefined;
}

export function resultFault(schema: Schema, result: unknown): string | undefined {
  if (result === undefined) return "it needs a `result` that meets the task's result_schema";
  const validate = compile(schema);
  if (typeof validate === "string") return validate;
  if (validate(result)) return undefined;
  const faults = (validate.errors ?? []).slice(0, 10).map(describe);
  return `its result does not meet the task's result_schema: ${faults.join("; ")}`;
}

/** Ajv's words leave out which property is extra and which values are allowed. */
function describe({ instancePath, message, params }: ErrorObject): string {
  const detail = params.additionalProperty ?? params.unevaluatedProperty ?? params.allowedValues ?? params.allowedValue;
  return `result${instancePath} ${message}${detail === undefined ? "" : ` (${JSON.stringify(detail)})`}`;
}

function compile({ $schema, $async: _async, ...schema }: Schema): ValidateFunction | string {
  const Dialect = /draft-0\d/.test(String($schema)) ? Ajv : Ajv2020;
  try {
    return new Dialect({ allErrors: true, strict: false, logger: false }).compile(schema);
  } catch (error) {
    return `result_schema is not a JSON Schema: ${(error as Error).message}`;
  }
}
