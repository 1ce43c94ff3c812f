import assert from "node:assert/strict";
import { test } from "node:test";
import { generateText, stepCountIs, streamText, tool } from "ai";
import { withMemory } from "backstory-client/ai";
import { z } from "zod";
import { assistant, asStored, fresh, scripted, serve, stored, user } from "./support.mjs";

const [ALLERGY, COOK, NOTED] = [user("I'm allergic to shellfish."), user("What shall I cook?"), assistant("Noted.")];
const PATIENT = { maxDelay: 120, conversation: "c", onError: assert.fail };
const ways = {
  generateText: async (options) => (await generateText(options)).text,
  streamText: (options) => streamText({ onError() {}, ...options }).text,
};

for (const [name, ask] of Object.entries(ways)) {
  test(`${name} gets the context and retains only what is new`, async (t) => {
    const [memory, { model, requests }] = [fresh(), await scripted(t, NOTED, assistant("Welcome."))];
    assert.equal(await ask({ model: withMemory(model, memory, PATIENT), messages: [ALLERGY] }), "Noted.");
    await ask({ model: withMemory(model, memory, PATIENT), messages: [ALLERGY, NOTED, user("Thanks.")] });
    assert.deepEqual(await stored(memory), asStored(ALLERGY, NOTED, user("Thanks."), assistant("Welcome.")));
    await ask({ model: withMemory(model, memory, { maxDelay: 120 }), system: "Be brief.", messages: [COOK] });
    const [system, ...others] = requests.at(-1).messages;
    assert.match(system.content, /^Be brief.\n\n<backstory_context>.*shellfish/s);
    assert.deepEqual(others, [COOK]);
  });

  test(`${name} with tools stores the message once, and one answer`, async (t) => {
    const call = { index: 0, id: "1", type: "function", function: { name: "fridge", arguments: "{}" } };
    const { model } = await scripted(t, { content: "Let me look.", tool_calls: [call] }, assistant("Soup."));
    const [memory, fridge] = [fresh(), tool({ inputSchema: z.object({}), execute: () => "leeks" })];
    const options = { messages: [COOK], tools: { fridge }, stopWhen: stepCountIs(3) };
    assert.equal(await ask({ model: withMemory(model, memory, PATIENT), ...options }), "Soup.");
    assert.match((await stored(memory)).join("|"), /^assistant: Let me look.\s+Soup.\|user: What shall I cook\?$/);
  });

  test(`${name} keeps the message of a call that fails, and only the last answer to it`, async (t) => {
    const [memory, { model }] = [fresh(), await scripted(t, 400, assistant("First try."))];
    const again = () => ask({ model: withMemory(model, memory, PATIENT), messages: [ALLERGY] });
    await assert.rejects(again());
    assert.deepEqual(await stored(memory), asStored(ALLERGY));
    await again();
    await again();
    assert.deepEqual(await stored(memory), asStored(ALLERGY, NOTED));
  });

  test(`${name} goes on when memory refuses or hangs`, async (t) => {
    const [{ model }, errors, writes] = [await scripted(t), [], []];
    const onError = (error) => errors.push(error.message);
    const refused = withMemory(model, fresh({ apiKey: "wrong" }), { ...PATIENT, onError });
    assert.equal(await ask({ model: refused, messages: [COOK] }), "Noted.");
    assert.match(errors[0], /goes without memory.*BACKSTORY_API_KEY/);
    let release;
    const released = new Promise((resolve) => (release = resolve));
    const slow = await serve(t, (_, response) => released.then(() => response.end("{}")));
    const options = { maxDelay: 0.2, onError, waitUntil: (write) => writes.push(write) };
    assert.equal(await ask({ model: withMemory(model, fresh({ url: slow.url }), options), messages: [COOK] }), "Noted.");
    release();
    await Promise.all(writes);
    assert.deepEqual(slow.requests.flatMap((one) => one?.items?.map((item) => item.content) ?? []), [[COOK], [COOK, NOTED]]);
  });
}

test("a stream that is stopped leaves the message, and no half of an answer", async (t) => {
  const [memory, { model }] = [fresh(), await scripted(t, { content: "Half", hangs: true })];
  const [stop, writes] = [new AbortController(), []];
  const remembering = withMemory(model, memory, { ...PATIENT, waitUntil: (write) => writes.push(write) });
  for await (const _ of streamText({ model: remembering, messages: [ALLERGY], abortSignal: stop.signal }).textStream) {
    stop.abort();
  }
  await Promise.all(writes);
  assert.deepEqual(await stored(memory), asStored(ALLERGY));
});
