import { BackstoryError } from "./errors.js";
import {
  type ContextOptions,
  checkNames,
  FILTERS,
  type Filters,
  ITEM,
  type Message,
  type RecallOptions,
  type ReflectOptions,
  type RetainOptions,
  type Schemas,
  SEARCH,
} from "./options.js";
import { Scope } from "./scope.js";
import { type Request, type ServerOptions, sleep, Transport } from "./transport.js";

const POLL = 30;
const LONGEST_POLL = 1000;
const LONGEST_WAIT = 600_000;

export type BankId = string | number | bigint;
export type Context = Schemas["ContextReply"];
export type Recalled = Pick<Schemas["RecallReply"], "results" | "warnings">;
export type Retained = Schemas["RetainReply"];
export type Memory = Schemas["MemoryRow"];
type Changed = Schemas["MemoryChanged"];
export type Case = Schemas["CaseInput"];
export interface ClientOptions extends ServerOptions {
  /** Every write gets these, and every read and delete is of what has them all. */
  tags?: readonly string[];
}

/** Refuses a missing id, since all the users who lack one would share a memory. */
function idOf(id: unknown, what = "An id"): string {
  const isNumber = typeof id === "bigint" || Number.isFinite(id);
  if (!(isNumber || (typeof id === "string" && id))) {
    throw new TypeError(`${what} is a string that is not empty, or a number, and not ${JSON.stringify(id)}`);
  }
  // A URL takes these for steps of its path, however they are escaped.
  if (id === "." || id === "..") throw new TypeError(`${what} cannot be '${id}'`);
  return String(id);
}

function escaped(id: unknown): string {
  return encodeURIComponent(idOf(id));
}

/** One bank's memory. */
export class Backstory {
  bank: string;
  private scope: Scope;
  private deadline = Infinity;
  private readonly transport: Transport;

  constructor(bank: BankId, options: ClientOptions = {}) {
    checkNames(options, ["tags", "url", "apiKey", "timeout", "retries", "fetch"]);
    this.bank = idOf(bank, "A bank's id");
    this.scope = new Scope().narrowed("tags" in options ? (options.tags as string[]) : []);
    this.transport = new Transport(options);
  }

  get url(): string {
    return this.transport.url;
  }

  get tags(): readonly string[] {
    return this.scope.tags;
  }

  /** Returns a client for another bank, or with these tags added to its own. */
  using(other: BankId | { bank?: BankId; tags?: readonly string[] }): Backstory {
    const changes = typeof other === "object" && other ? other : { bank: other };
    checkNames(changes, ["bank", "tags"]);
    return this.copy({
      bank: "bank" in changes ? idOf(changes.bank, "A bank's id") : this.bank,
      scope: "tags" in changes ? this.scope.narrowed(changes.tags as string[]) : this.scope,
    });
  }

  /** @internal Returns a client that gives up at this time. */
  until(deadline: number): Backstory {
    return this.copy({ deadline });
  }

  /**
   * Stores text or messages, once however often the request has to be sent.
   * With `wait: false` it returns as soon as the text is safe, and otherwise when the work is done.
   */
  async retain(content: string | readonly Message[], options: RetainOptions = {}): Promise<Retained> {
    const { wait = true, operation_id = crypto.randomUUID(), ...fields } = options;
    checkNames(options, [...ITEM, "wait", "operation_id"]);
    const scope = this.scope.narrowed(fields.tags ?? []);
    const body = { items: [{ content, ...fields, ...scope.forWriting() }], async: true, operation_id };
    const retained = await this.send<Retained>({ method: "POST", path: "memories", body });
    if (retained.is_complete || !wait) return retained;
    const done = await this.copy({ scope }).waitFor(operation_id);
    const result = (done.result_metadata ?? {}) as { warning?: string; memories_removed?: number };
    return {
      ...retained,
      warnings: [result.warning, done.error_message].filter((one): one is string => Boolean(one)),
      memories_removed: result.memories_removed ?? 0,
      is_complete: done.status === "completed",
    };
  }

  /** Waits until an operation is complete, or has to wait itself, as for an LLM that is down. */
  async waitFor(operationId: string): Promise<Schemas["OperationDetail"]> {
    const request = {
      method: "GET",
      path: `operations/${escaped(operationId)}`,
      query: this.scope.forReading(),
    };
    const end = Date.now() + LONGEST_WAIT;
    for (let pause = POLL; Date.now() < end; pause = Math.min(1.5 * pause, LONGEST_POLL)) {
      await sleep(pause);
      const operation = await this.send<Schemas["OperationDetail"]>(request);
      if (!["pending", "processing", "completed"].includes(operation.status)) {
        throw new BackstoryError(
          `Operation ${operationId} is ${operation.status}: ${operation.error_message}`,
        );
      }
      if (operation.status === "completed" || operation.error_message) return operation;
    }
    throw new BackstoryError(`Operation ${operationId} has not finished. Is a worker running?`);
  }

  /** Returns the block for a prompt as `text`, given a message or the latest messages. */
  async context(said: string | readonly Message[] = "", options: ContextOptions = {}): Promise<Context> {
    const asked = typeof said === "string" ? { query: said } : said.length ? { messages: said } : {};
    const body = { ...asked, ...this.filters(options, [...SEARCH, "profile_tokens", "briefing"]) };
    return this.send({ method: "POST", path: "context", body });
  }

  /** Returns the memories that best answer a query. */
  async recall(query: string, options: RecallOptions = {}): Promise<Recalled> {
    const body = { query, ...this.filters(options, [...SEARCH, "limit"]) };
    return this.unlessNoBank<Recalled>({ method: "POST", path: "memories/recall", body }, { results: [] });
  }

  /** Has the server's LLM answer a question from memory. */
  async reflect(query: string, options: ReflectOptions = {}): Promise<Schemas["ReflectReply"]> {
    const body = { query, ...this.filters(options, [...FILTERS, "response_schema"]) };
    return this.send({ method: "POST", path: "reflect", body, isRepeatable: false });
  }

  /** Lists memories, newest first. */
  async memories(options: { pinned?: boolean; limit?: number; offset?: number } = {}): Promise<Memory[]> {
    const query = this.filters(options, ["pinned", "limit", "offset"]);
    const request = { method: "GET", path: "memories/list", query };
    return (await this.unlessNoBank<{ items: Memory[] }>(request, { items: [] })).items;
  }

  /** Puts a memory in every context, or takes it out again. */
  async pin(memoryId: string, pinned = true): Promise<Changed> {
    return this.change(memoryId, { pinned });
  }

  /** Puts some of a memory's words in the profile, or takes them out. By default it is all of them. */
  async setInProfile(
    memoryId: string,
    inProfile: boolean,
    options: { line?: string; section?: Schemas["MemoryChange"]["profile_section"] } = {},
  ): Promise<Changed> {
    checkNames(options, ["line", "section"]);
    const { line, section } = options;
    return this.change(memoryId, { in_profile: inProfile, profile_line: line, profile_section: section });
  }

  /** Lists what fits a description, and all that would go with it. Nothing is erased. */
  async previewForget(
    query?: string,
    options: Filters & { entity?: string } = {},
  ): Promise<Schemas["ForgetPreview"]> {
    const body = { query, ...this.filters(options, [...FILTERS, "entity"]) };
    const nothing = { memory_ids: [], memories: [], is_complete: true };
    return this.unlessNoBank({ method: "POST", path: "memories/forget/preview", body }, nothing);
  }

  /** Erases these memories for good, with all that was drawn from them, and returns how many went. */
  async forget(memoryIds: readonly string[]): Promise<number> {
    const body = { memory_ids: memoryIds, ...this.scope.forReading() };
    return countOf(await this.unlessNoBank({ method: "POST", path: "memories/forget", body }, {}));
  }

  /** Erases a document, and returns how many memories went. */
  async deleteDocument(documentId: string): Promise<number> {
    const path = `documents/${escaped(documentId)}`;
    return countOf(await this.send({ method: "DELETE", path, query: this.scope.forReading() }));
  }

  /** Erases all of the bank's memories or, if the client has tags, all that have those tags. */
  async forgetEverything(): Promise<number> {
    return countOf(
      await this.unlessNoBank({ method: "DELETE", path: "memories", query: this.scope.forReading() }, {}),
    );
  }

  /** Deletes the bank with its settings and all that it holds, and returns how many memories went. */
  async deleteBank(): Promise<number> {
    if (this.tags.length)
      throw new TypeError("A client with tags cannot delete the whole bank. Use forgetEverything()");
    return countOf(await this.send({ method: "DELETE", path: "" }));
  }

  /** Changes the bank's settings, and makes the bank if need be. */
  async configure(settings: Record<string, unknown>): Promise<void> {
    const request = { method: "PATCH", path: "config", body: { updates: settings } };
    const { ignored_settings: ignored } = await this.send<{ ignored_settings: string[] }>(request);
    if (ignored.length) throw new BackstoryError(`The server has no such setting: ${ignored.join(", ")}`);
  }

  /** Runs cases of what a block must and must not contain or, with none, the bank's saved checks. */
  async check(cases?: readonly Case[]): Promise<Schemas["CheckReport"]> {
    if (!cases && this.tags.length) throw new TypeError("Saved checks are the whole bank's. Give some cases");
    const scoped = cases?.map((one) => ({
      ...one,
      ...(this.tags.length ? this.scope.narrowed(one.tags ?? []).forReading() : {}),
    }));
    return this.send({ method: "POST", path: "checks/run", body: { cases: scoped } });
  }

  /** Has the server's LLM read now all that it has not read yet, such as a live chat's latest turns. */
  async extract(): Promise<Schemas["OperationDetail"]> {
    const { operation_id } = await this.send<Schemas["ExtractReply"]>({ method: "POST", path: "extract" });
    return this.copy({ scope: new Scope() }).waitFor(operation_id);
  }

  private copy(changes: object): Backstory {
    return Object.assign(Object.create(Object.getPrototypeOf(this)), this, changes);
  }

  private filters(options: object, known: readonly string[]): object {
    checkNames(options, known);
    const { tags, ...others } = options as { tags?: string[] | null };
    return { ...others, ...this.scope.narrowed(tags ?? []).forReading() };
  }

  private change(memoryId: string, body: Schemas["MemoryChange"]): Promise<Changed> {
    return this.send({
      method: "PATCH",
      path: `memories/${escaped(memoryId)}`,
      body,
      query: this.scope.forReading(),
    });
  }

  private send<Reply>(request: Request): Promise<Reply> {
    const path = [escaped(this.bank), request.path].filter(Boolean).join("/");
    return this.transport.send({ ...request, path, deadline: this.deadline });
  }

  /** Returns the reply, or `empty` for a bank that nothing has been written to yet. */
  private async unlessNoBank<Reply>(request: Request, empty: Partial<Reply>): Promise<Reply> {
    try {
      return await this.send(request);
    } catch (error) {
      if (!(error instanceof BackstoryError && error.status === 404 && error.message.startsWith("Bank '")))
        throw error;
      return { ...empty, warnings: [error.message] } as Reply;
    }
  }
}

function countOf(reply: { deleted_count?: number }): number {
  return reply.deleted_count ?? 0;
}
