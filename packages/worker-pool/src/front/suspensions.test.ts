import { createHost } from "@pratique/core";
import { expect, test } from "vitest";
import { Suspensions } from "./suspensions.js";

const callerNamed = (name) => (name.includes(" ") ? name : `user ${name}`);
const account = (namespace, name) => `system:serviceaccount:${namespace}:${name}`;

function setUp() {
  const time = { now: 1 };
  const suspensions = new Suspensions(createHost({ clock: { now: () => time.now } }));
  return {
    time,
    strike: (...names) => names.forEach((name) => suspensions.strike({ id: "p", name: "p" }, callerNamed(name))),
    suspendedFor: (names = ["eve", "ada"]) =>
      names.filter((name) => suspensions.failingFor(callerNamed(name))?.has("p")),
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

test("a policy that overruns for many people is suspended for all", () => {
  const { strike, suspendedFor } = setUp();
  strike("a", "b", "c", "d");
  expect(suspendedFor()).toEqual([]);
  strike("a");
  expect(suspendedFor()).toEqual(["eve", "ada"]);
});

test("one person's namespaces, service accounts, nodes and timers suspend a policy for nobody else", () => {
  const { strike, suspendedFor } = setUp();
  const masks = ["eve", "namespace a", "namespace b", account("c", "x"), account("d", "x"), "system:node:n"];
  strike(...masks, "no request", ...masks);
  expect(suspendedFor([...masks, "ada", "namespace shop", account("shop", "x")])).toEqual(masks);
});

test("a namespace's service accounts and workloads share their three overruns", () => {
  const { strike, suspendedFor } = setUp();
  strike(account("a", "one"), account("a", "two"), "namespace a");
  expect(suspendedFor([account("a", "new"), account("b", "one")])).toEqual([account("a", "new")]);
});

test("a policy that overruns in many namespaces costs each further one a single thread", () => {
  const { strike, suspendedFor } = setUp();
  strike("namespace a", "namespace b", "namespace c", "namespace d", "namespace e");
  expect(suspendedFor(["namespace e", "namespace f"])).toEqual(["namespace e"]);
});

test("overruns long ago do not count", () => {
  const { time, strike, suspendedFor } = setUp();
  strike("eve", "eve");
  time.now += 601_000;
  strike("eve");
  expect(suspendedFor()).toEqual([]);
});
