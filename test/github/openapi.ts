// GitHub's own description of its REST API: which operation a request is, and whether a body has the documented form.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Ajv } from "ajv";

const FILE = join(import.meta.dirname, "node_modules/@octokit/openapi/generated/api.github.com.json");

// Ajv takes OpenAPI's `nullable` only beside a `type`.
const spec = JSON.parse(readFileSync(FILE, "utf8"), (key, value) => {
  if (key === "examples" || key === "example" || key === "x-webhooks") return undefined;
  if (value?.nullable !== true || value.type) return value;
  const { nullable: _, ...rest } = value;
  return { anyOf: [{ type: "null" }, rest] };
});
const ajv = new Ajv({ strict: false, validateFormats: false, validateSchema: false }).addSchema({
  $id: "github",
  components: spec.components,
});

const resolved = (part) =>
  part?.$ref
    ? resolved(
        part.$ref
          .slice(2)
          .split("/")
          .reduce((at, key) => at[key], spec),
      )
    : part;
const jsonOf = (part) => resolved(part)?.content?.["application/json"]?.schema;

const validators = new Map();
function check(schema, value, what) {
  if (!validators.has(schema))
    validators.set(
      schema,
      ajv.compile(JSON.parse(JSON.stringify(schema).replaceAll('"#/components', '"github#/components'))),
    );
  const validate = validators.get(schema);
  if (!validate(value)) throw new Error(`${what}: ${ajv.errorsText(validate.errors)}`);
}

/** `given`, with a blank for each required field that it leaves out. A field that GitHub does not have is an error. */
function filled(part, given?) {
  const schema = resolved(part);
  const choices = schema.anyOf ?? schema.oneOf;
  if (given === null || (given === undefined && schema.nullable)) return null;
  if (schema.type === "null") return null;
  if (choices) return filled(given === undefined ? choices[0] : choices.find(({ type }) => type !== "null"), given);
  if (schema.allOf) return filled(schema.allOf[0], given);
  if (schema.type === "array") return (given ?? []).map((item) => filled(schema.items, item));
  if (schema.type !== "object") return given ?? schema.enum?.[0] ?? { string: "", boolean: false }[schema.type] ?? 0;
  const keys = new Set([...(schema.required ?? []), ...Object.keys(given ?? {})]);
  return Object.fromEntries(
    [...keys].map((key) => {
      if (!schema.properties[key]) throw new Error(`${schema.title} has no field ${key}`);
      return [key, filled(schema.properties[key], given?.[key])];
    }),
  );
}

/** Such as `operation("get /repos/{owner}/{repo}")`. */
export function operation(name) {
  const [method, path] = name.split(" ");
  const { requestBody, responses, parameters } = spec.paths[path][method];
  return {
    checkRequest(query, body) {
      const unknown = [...query.keys()].find((key) => !parameters.some((known) => resolved(known).name === key));
      if (unknown) throw new Error(`${name} has no parameter ${unknown}`);
      if (requestBody) check(jsonOf(requestBody), body, `the request ${name}`);
    },
    /** The whole reply that has these fields. */
    reply(status, fields) {
      if (!responses[status]) throw new Error(`${name} never answers ${status}`);
      const schema = jsonOf(responses[status]);
      if (!schema) return undefined;
      const body = filled(schema, fields);
      check(schema, body, `the reply to ${name}`);
      return body;
    },
  };
}
