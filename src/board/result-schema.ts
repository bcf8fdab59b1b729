import { Ajv, type ValidateFunction } from "ajv";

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
  const faults = (validate.errors ?? []).slice(0, 10).map((error) => `result${error.instancePath} ${error.message}`);
  return `its result does not meet the task's result_schema: ${faults.join("; ")}`;
}

function compile({ $schema: _dialect, $async: _async, ...schema }: Schema): ValidateFunction | string {
  try {
    return new Ajv({ allErrors: true, strict: false, logger: false }).compile(schema);
  } catch (error) {
    return `result_schema is not a JSON Schema: ${(error as Error).message}`;
  }
}
