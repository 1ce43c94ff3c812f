import assert from "node:assert/strict";
import { test } from "node:test";
import { EdgeVM } from "@edge-runtime/vm";
import { Backstory, BackstoryError } from "backstory-client";
import { buildSync } from "esbuild";
import { fresh, serve, stored, user } from "./support.mjs";

test("it retains, recalls, curates, checks and forgets", async () => {
  const memory = fresh();
  assert.deepEqual([(await memory.recall("tea")).results, await memory.memories()], [[], []]);
  await memory.retain([user("我对花生过敏。")], { document_id: "chats/1 ?#", timestamp: new Date("2026-01-02") });
  await memory.retain("The boiler was serviced in May.\ud83d", { metadata: { from: "notes" } });
  assert.match((await memory.context([user("晚上吃什么？")])).text, /2026-01-02 user: 我对花生过敏/);
  const [boiler] = (await memory.recall("boiler", { metadata: { from: "notes" }, limit: 1 })).results;
  await memory.pin(boiler.id);
  assert.deepEqual((await memory.memories({ pinned: true })).map((one) => one.id), [boiler.id]);
  await memory.pin(boiler.id, false);
  await memory.setInProfile(boiler.id, true);
  assert.match((await memory.context()).text, /boiler/);
  const report = await memory.check([
    { query: "Dinner?", must_contain: ["花生"] },
    { query: "Dinner?", must_not_contain: ["boiler"] },
  ]);
  assert.deepEqual([report.passed, ...report.results.map((one) => one.passed)], [false, true, false]);
  assert.equal(await memory.forget((await memory.previewForget("the boiler")).memory_ids), 1);
  assert.equal(await memory.deleteDocument("chats/1 ?#"), 1);
  await memory.configure({ retain_chunk_size: 2000 });
  await assert.rejects(memory.configure({ colour: 1 }), /colour/);
  await assert.rejects(memory.reflect("Why?"), (error) => error instanceof BackstoryError && /LLM/.test(error));
  await memory.deleteBank();
  assert.match((await memory.recall("tea")).warnings[0], /^Bank/);
});

test("a scope can only be narrowed", async () => {
  const all = fresh();
  const [ana, ben] = ["ana", "ben"].map((name) => all.using({ tags: [`user:${name}`] }));
  await Promise.all([ana.retain("Ana swims.", { document_id: "a" }), ben.retain("Ben swims.")]);
  assert.deepEqual((await ben.recall("swims")).results.map((one) => one.text), ["Ben swims."]);
  assert.deepEqual((await ben.recall("swims", { tags: ["user:ana"] })).results, []);
  await assert.rejects(ben.retain("Hello.", { tags: ["user:ana"] }), /cannot write for user:ana/);
  await assert.rejects(ben.deleteDocument("a"), { status: 404 });
  await assert.rejects(ben.deleteBank(), TypeError);
  assert.equal((await ben.check([{ query: "Who swims?", must_not_contain: ["Ana"] }])).passed, true);
  for (const tags of [undefined, null, "user:ana", [""], ["user:"], [`user:${undefined}`], [7]]) {
    assert.throws(() => all.using({ tags }), TypeError);
    assert.throws(() => new Backstory("a", { tags }), TypeError);
  }
  for (const bank of [undefined, null, "", "..", Number.NaN]) assert.throws(() => all.using(bank), TypeError);
  await assert.rejects(ana.recall("x", { documentId: "a" }), /Did you mean 'document_id'/);
  assert.equal(await ben.forgetEverything(), 1);
  assert.deepEqual(await stored(all), ["Ana swims."]);
});

test("a retain whose reply is lost is stored once", async () => {
  let lost = 2;
  const lossy = async (...given) => {
    const response = await fetch(...given);
    if (lost-- > 0) throw new TypeError("fetch failed");
    return response;
  };
  const memory = fresh({ fetch: lossy });
  await memory.retain("Once.");
  assert.deepEqual(await stored(memory), ["Once."]);
});

test("a reflect is not sent again, and a refusal names its cause", async (t) => {
  const busy = await serve(t, (_, response) => response.writeHead(503).end("<html>"));
  await assert.rejects(fresh({ url: busy.url }).reflect("Why?"), /answered 503, and not as Backstory does/);
  assert.equal(busy.requests.length, 1);
  await assert.rejects(fresh({ url: busy.url, retries: 1 }).recall("tea"), { status: 503 });
  assert.equal(busy.requests.length, 3);
  await assert.rejects(fresh({ apiKey: "wrong" }).context(), /BACKSTORY_API_KEY/);
  await assert.rejects(fresh().retain("Hi.", { timestamp: "soon" }), /timestamp/);
});

test("it runs at the edge, with no module of Node", async () => {
  const stdin = { contents: 'export * from "backstory-client"', resolveDir: "." };
  const built = buildSync({ stdin, bundle: true, write: false, globalName: "client", platform: "browser" });
  const server = JSON.stringify({ url: process.env.BACKSTORY_URL, apiKey: process.env.BACKSTORY_API_KEY });
  const block = await new EdgeVM({ initialCode: built.outputFiles[0].text }).evaluate(`(async () => {
    const memory = new client.Backstory("edge", ${server});
    await memory.retain([{ role: "user", content: "I'm vegan." }]);
    return (await memory.context("Dinner?")).text;
  })()`);
  assert.match(block, /vegan/);
});
