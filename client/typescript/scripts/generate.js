// Prints the types of the calls that the client makes, given the OpenAPI file as JSON. See `make generated`.
import { text } from "node:stream/consumers";
import openapiTS, { astToString } from "openapi-typescript";

const OPERATIONS = [
  ...[
    "retain_memories",
    "get_operation_status",
    "get_context",
    "recall_memories",
    "reflect",
    "list_memories",
  ],
  ...["update_memory", "preview_forget", "forget_memories", "run_checks", "extract_facts"],
];

const api = JSON.parse(await text(process.stdin));
const every = Object.values(api.paths).flatMap(Object.values);
const schemas = {};

function collect(node) {
  for (const [, name] of JSON.stringify(node).matchAll(/"#\/components\/schemas\/(\w+)"/g)) {
    if (!(name in schemas)) {
      schemas[name] = api.components.schemas[name];
      collect(schemas[name]);
    }
  }
}

for (const id of OPERATIONS) {
  const operation = every.find((one) => one.operationId === id);
  if (!operation) throw new Error(`The API has no operation ${id}`);
  collect([operation.requestBody, operation.responses["200"]]);
}
const types = await openapiTS({ ...api, paths: {}, components: { schemas } }, { defaultNonNullable: false });
process.stdout.write(`// Generated from the OpenAPI file by scripts/generate.js.\n${astToString(types)}`);
