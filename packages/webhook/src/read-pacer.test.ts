import { setImmediate as nextTurn } from "node:timers/promises";
import { expect, test } from "vitest";
import { ReadPacer } from "./read-pacer.js";
import { reviewOfSize, serve } from "./webhook.fixture.js";

const MiB = 2 ** 20;

function bodyOf(unreadBytes) {
  const body = { unreadBytes, isPaused: false };
  body.incoming = { pause: () => (body.isPaused = true), resume: () => (body.isPaused = false) };
  return body;
}

test("past a turn's share, bodies are paused, and a few go on each turn: first those nearest their end", async () => {
  const pacer = new ReadPacer();
  const [first, ...bodies] = Array.from({ length: 21 }, (_, i) => bodyOf(20 - i));
  const paused = () => [first, ...bodies].filter(({ isPaused }) => isPaused).map(({ unreadBytes }) => unreadBytes);
  pacer.noteRead(first, MiB);
  for (const body of bodies) pacer.noteRead(body, 1);
  expect(paused()).toHaveLength(20);
  await nextTurn();
  await nextTurn();
  expect(paused()).toEqual([19, 18, 17, 16]);
  await nextTurn();
  expect(paused()).toEqual([]);
});

test("many large bodies at once all arrive whole, and those past the limit are refused", async () => {
  const { post, metric } = await serve(undefined, { maxBodyBytes: MiB, maxHeldBytes: 64 * MiB });
  const sizes = Array.from({ length: 24 }, (_, i) => (i % 4 === 0 ? 2 * MiB : MiB));
  const replies = await Promise.all(sizes.map((size) => post("/validate?timeout=30s", reviewOfSize(size))));
  expect(replies.map(({ response }) => response.status?.code)).toEqual(
    sizes.map((size) => (size > MiB ? 413 : undefined)),
  );
  expect(await metric("pratique_admission_held_bytes")).toBe(0);
});
