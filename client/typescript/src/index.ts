export type { BankId, Case, ClientOptions, Context, Memory, Recalled, Retained } from "./client.js";
export { Backstory } from "./client.js";
export { BackstoryError } from "./errors.js";
export type {
  ContextOptions,
  Filters,
  Message,
  RecallOptions,
  ReflectOptions,
  RetainOptions,
} from "./options.js";
