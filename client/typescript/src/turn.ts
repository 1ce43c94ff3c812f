/** One model call's dealings with memory. None of them throws, and all of them share one time limit. */

import type { Backstory } from "./client.js";
import type { Exchange, Transcript } from "./transcript.js";

const CONTEXT_SHARE = 0.8; // of the time limit; the rest is kept for the writes
const WRITE_TIME = 60_000; // for which a write goes on in the background
const MOST_PENDING = 1000;
const LONGEST_TIMER = 2 ** 31 - 1; // a longer one fires at once

export interface MemoryOptions {
  /** The document that holds the chat. By default it is a new one. */
  conversation?: string | number;
  /** The size of the context; 2000 by default. */
  maxTokens?: number;
  /** The most seconds that a model call waits for memory, in all; 2 by default. */
  maxDelay?: number;
  /** Keeps a serverless function alive for a write that goes on after the reply. */
  waitUntil?: (write: Promise<unknown>) => void;
  /** Hears of each failure. By default it goes to `console.warn`. */
  onError?: (error: Error) => void;
}

// A conversation's writes keep their order, or a late one would undo the edit that followed it.
const lastWrites = new Map<string, Promise<void>>();
let pending = 0;

export class Turn {
  private waited = 0;
  private write?: Promise<void>;
  private readonly limit: number;

  constructor(
    private readonly memory: Backstory,
    private readonly transcript: Transcript,
    private readonly document: { id: string; isNamed: boolean },
    private readonly options: MemoryOptions,
  ) {
    this.limit = Math.min(1000 * (options.maxDelay ?? 2), LONGEST_TIMER);
  }

  /** Returns the block, or nothing if it cannot be had in time. The user's message is stored either way. */
  async begin(): Promise<string> {
    const allowed = CONTEXT_SHARE * this.limit;
    const asking = this.memory
      .until(Date.now() + allowed)
      .context(this.transcript.latest(), { max_tokens: this.options.maxTokens ?? 2000 })
      .catch((error) => this.report("This turn goes without memory", error));
    const context = await this.within(allowed, asking);
    this.store(this.transcript.questions());
    return context?.text ?? "";
  }

  /** Stores the answer, if it is complete, and gives the writes the time that is left. */
  async end(answer?: string): Promise<void> {
    if (answer !== undefined) this.store(this.transcript.answered(answer));
    if (this.write) await this.within(this.limit - this.waited, this.write);
  }

  private store(exchanges: Exchange[]): void {
    if (!exchanges.length) return;
    const failure = "A message may not have been stored";
    if (pending >= MOST_PENDING) {
      this.report(failure, new Error(`${MOST_PENDING} calls are already waiting for Backstory`));
      return;
    }
    const { id, isNamed } = this.document;
    const queue = JSON.stringify([this.memory.url, this.memory.bank, this.memory.tags, id]);
    const memory = this.memory.until(Date.now() + WRITE_TIME);
    const earlier = lastWrites.get(queue);
    pending++;
    const write: Promise<void> = (async () => {
      await earlier;
      for (const { content, follows } of exchanges) {
        const place = follows.length || isNamed ? { follows, update_mode: "append" as const } : {};
        await memory
          .retain(content, { document_id: id, wait: false, ...place })
          .catch((error) => this.report(failure, error));
      }
    })().finally(() => {
      pending--;
      if (lastWrites.get(queue) === write) lastWrites.delete(queue);
    });
    lastWrites.set(queue, write);
    this.write = write;
    try {
      this.options.waitUntil?.(write);
    } catch (error) {
      this.report("waitUntil failed", error);
    }
  }

  private async within<Result>(milliseconds: number, work: Promise<Result>): Promise<Result | undefined> {
    const started = Date.now();
    let timer: ReturnType<typeof setTimeout> | undefined;
    const late = new Promise<undefined>((giveUp) => {
      timer = setTimeout(() => giveUp(undefined), Math.max(milliseconds, 0));
    });
    const result = await Promise.race([work, late]);
    clearTimeout(timer);
    this.waited += Date.now() - started;
    return result;
  }

  private report(consequence: string, cause: unknown): undefined {
    const error = new Error(`${consequence}: ${(cause as Error)?.message}`, { cause });
    try {
      (this.options.onError ?? (() => console.warn(`backstory: ${error.message}`)))(error);
    } catch {
      // A handler's own failure must not break the call either.
    }
  }
}
