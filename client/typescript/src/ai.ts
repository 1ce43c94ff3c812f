/** Gives a model of the Vercel AI SDK memory: each call gets the context, and its exchange is retained. */

import { type LanguageModelMiddleware, wrapLanguageModel } from "ai";
import type { Backstory } from "./client.js";
import { checkNames } from "./options.js";
import { Transcript, textOf } from "./transcript.js";
import { type MemoryOptions, Turn } from "./turn.js";

export type { MemoryOptions };

type Model = Parameters<typeof wrapLanguageModel>[0]["model"];
type Params = Parameters<NonNullable<LanguageModelMiddleware["wrapGenerate"]>>[0]["params"];
type Part = { type: string; delta?: string; providerExecuted?: boolean; finishReason?: { unified: string } };

/** Returns a copy of a model that remembers, for `generateText` and `streamText`. */
export function withMemory(model: Model, memory: Backstory, options: MemoryOptions = {}) {
  return wrapLanguageModel({ model, middleware: memoryMiddleware(memory, options) });
}

export function memoryMiddleware(memory: Backstory, options: MemoryOptions = {}): LanguageModelMiddleware {
  checkNames(options, ["conversation", "maxTokens", "maxDelay", "waitUntil", "onError"]);
  if (typeof memory?.until !== "function")
    throw new TypeError("The memory is a client, such as new Backstory('ana')");
  const name = String(options.conversation ?? "");
  const document = { id: name || `chat-${crypto.randomUUID()}`, isNamed: Boolean(name) };

  async function remembering<Result>(params: Params, call: (params: Params) => PromiseLike<Result>) {
    const turn = new Turn(memory, new Transcript(params.prompt), document, options);
    const block = await turn.begin();
    try {
      return { turn, result: await call(block ? withContext(params, block) : params) };
    } catch (error) {
      await turn.end();
      throw error;
    }
  }

  return {
    specificationVersion: "v3",
    async wrapGenerate({ params, model }) {
      const { turn, result } = await remembering(params, (given) => model.doGenerate(given));
      const parts: Part[] = [...result.content, { type: "finish", finishReason: result.finishReason }];
      await turn.end(parts.some(leavesItOpen) ? undefined : textOf(result.content, ""));
      return result;
    },
    async wrapStream({ params, model }) {
      const { turn, result } = await remembering(params, (given) => model.doStream(given));
      let [text, isOpen] = ["", false];
      const stream: typeof result.stream = result.stream.pipeThrough(
        new TransformStream({
          async transform(part, stream) {
            if (part.type === "text-delta") text += part.delta;
            isOpen ||= leavesItOpen(part);
            // Before the last part is given, since the caller may stop there.
            if (part.type === "finish")
              await turn.end(isOpen || params.abortSignal?.aborted ? undefined : text);
            stream.enqueue(part);
          },
        }),
      );
      return { ...result, stream };
    },
  };
}

/** Returns whether a part shows that the answer failed, or that it calls a tool and so will go on. */
function leavesItOpen(part: Part): boolean {
  const callsATool = part.type === "tool-call" && !part.providerExecuted;
  return callsATool || part.type === "error" || part.finishReason?.unified === "error";
}

/** Adds the block to the end of the first system message. Some chat templates refuse a second one. */
function withContext(params: Params, block: string): Params {
  const [first, ...rest] = params.prompt;
  if (first?.role !== "system")
    return { ...params, prompt: [{ role: "system", content: block }, ...params.prompt] };
  return { ...params, prompt: [{ ...first, content: `${first.content}\n\n${block}` }, ...rest] };
}
