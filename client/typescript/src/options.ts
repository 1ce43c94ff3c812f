/** The options that the methods take, under the API's own names. Any other is an error. */

import type { components } from "./openapi.js";

export type Schemas = components["schemas"];

export const ITEM = [
  ...(["document_id", "update_mode", "follows", "tags", "timestamp", "context", "metadata"] as const),
  ...(["expires_at", "strategy", "date_order", "entities"] as const),
];
export const FILTERS = [
  ...(["tags", "metadata", "document_id", "speaker", "role"] as const),
  ...(["start_date", "end_date", "time_field"] as const),
];
export const SEARCH = [
  ...FILTERS,
  ...(["max_tokens", "budget", "as_of", "query_timestamp", "min_scores", "types"] as const),
];
const SCORES = ["semantic", "keyword", "reranker", "final"];

type Times = "timestamp" | "expires_at" | "start_date" | "end_date" | "as_of" | "query_timestamp";
type Several = "document_id" | "speaker" | "role";
type Picked<Input, Names extends keyof Input> = {
  [Name in Names]?:
    | Input[Name]
    | (Name extends Times ? Date : never)
    | (Name extends Several ? (NonNullable<Input[Name]> extends (infer One)[] ? One : never) : never);
};

export interface Message {
  role: string;
  content?: unknown;
}
export type ItemOptions = Picked<Schemas["ItemInput"], Exclude<(typeof ITEM)[number], "follows">> & {
  follows?: readonly Message[];
};
export type RetainOptions = ItemOptions & { wait?: boolean; operation_id?: string };
export type Filters = Picked<Schemas["RecallInput"], (typeof FILTERS)[number]>;
export type SearchOptions = Picked<Schemas["RecallInput"], (typeof SEARCH)[number]>;
export type ContextOptions = SearchOptions & Picked<Schemas["ContextInput"], "profile_tokens" | "briefing">;
export type RecallOptions = SearchOptions & Picked<Schemas["RecallInput"], "limit">;
export type ReflectOptions = Filters & { response_schema?: object };

/** The server passes over a field that it does not know, so a misspelt filter or expiry would be lost. */
export function checkNames(options: object, known: readonly string[]): void {
  const bare = (name: string) => name.toLowerCase().replaceAll("_", "");
  for (const [name, value] of Object.entries(options)) {
    if (!known.includes(name)) {
      const guess = known.find((one) => bare(one) === bare(name) || bare(one) === `${bare(name)}s`);
      throw new TypeError(`Unexpected option '${name}'${guess ? `. Did you mean '${guess}'?` : ""}`);
    }
    if (name === "min_scores" && value) checkNames(value, SCORES);
  }
}
