import { createHost } from "@pratique/core";
import { expect, test } from "vitest";
import { Suspensions } from "./suspensions.js";

function setUp() {
  const time = { now: 1 };
  const suspensions = new Suspensions(createHost({ clock: { now: () => time.now } }));
  return {
    time,
    strike: (...callers) => callers.forEach((caller) => suspensions.strike({ id: "p", name: "p" }, caller)),
    suspendedFor: () => ["eve", "ada"].filter((caller) => suspensions.failingFor(caller)?.has("p")),
  };
}

test("one caller suspends a policy only for itself, and for longer each time", () => {
  const { time, strike, suspendedFor } = setUp();
  strike("eve", "eve");
  expect(suspendedFor()).toEqual([]);
  strike("eve");
  expect(suspendedFor()).toEqual(["eve"]);
  time.now += 30_000;
  expect(suspendedFor()).toEqual([]);
  strike("eve");
  time.now += 59_000;
  expect(suspendedFor()).toEqual(["eve"]);
  strike("eve", "eve", "eve");
  expect(suspendedFor()).toEqual(["eve"]);
});

test("a policy that overruns for many callers is suspended for all", () => {
  const { strike, suspendedFor } = setUp();
  strike("a", "b", "c", "d");
  expect(suspendedFor()).toEqual([]);
  strike("a");
  expect(suspendedFor()).toEqual(["eve", "ada"]);
});

test("overruns long ago do not count", () => {
  const { time, strike, suspendedFor } = setUp();
  strike("eve", "eve");
  time.now += 601_000;
  strike("eve");
  expect(suspendedFor()).toEqual([]);
});
