import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
import { Backstory } from "backstory-client";

export const user = (content) => ({ role: "user", content });
export const assistant = (content) => ({ role: "assistant", content });
export const fresh = (options) => new Backstory(`ts-${crypto.randomUUID()}`, options);
export const stored = async (memory) => (await memory.memories()).map((one) => one.text).sort();
export const asStored = (...messages) => messages.map((one) => `${one.role}: ${one.content}`).sort();

/** Serves on loopback until the test ends. */
export async function serve(test, respond) {
  const requests = [];
  const server = createServer(async (request, response) => {
    requests.push(await json(request).catch(() => undefined));
    await respond(requests.at(-1), response, request);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  test.after(() => server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${server.address().port}`, requests };
}

/** A model that gives these replies in turn, and then says "Noted.". A number is an HTTP status. */
export async function scripted(test, ...replies) {
  const { url, requests } = await serve(test, (request, response) => {
    const reply = replies.shift() ?? { content: "Noted." };
    if (typeof reply === "number") return response.writeHead(reply).end('{"error": {"message": "No."}}');
    const finish_reason = reply.tool_calls ? "tool_calls" : "stop";
    if (!request.stream) return response.end(JSON.stringify({ choices: [{ message: reply, finish_reason }] }));
    response.write(`data: ${JSON.stringify({ choices: [{ delta: reply }] })}\n\n`);
    if (!reply.hangs) response.end(`data: ${JSON.stringify({ choices: [{ delta: {}, finish_reason }] })}\n\n`);
  });
  return { model: createOpenAICompatible({ name: "scripted", baseURL: url })("m"), requests };
}
