import { MAX_DEPTH } from "@pratique/core";
import { creating, HERE, POD, reviewOf } from "./reviews.js";

const MiB = 2 ** 20;
const MAX_BYTES = 32 * MiB;
/** The characters of structure that an object may have, less those of the rest of it. A string counts two. */
const STRUCTURE = 1_600_000 - 3000;

export interface Body {
  name: string;
  text: () => string;
  /** At `/mutate` and at `/validate`. */
  outcomes: [string, string];
  /** Whether 200 are sent at once too. */
  floods?: boolean;
  inShortForm?: boolean;
}

const ALLOWED: Body["outcomes"] = ["allowed", "allowed"];
const INVALID: Body["outcomes"] = ["allowed", "denied"];
const refused = (code: number): Body["outcomes"] => [`refused ${code}`, `refused ${code}`];

const times = (count: number, item: (i: number) => string): string =>
  Array.from({ length: Math.floor(count) }, (_, i) => item(i)).join();
const list = (count: number, item: string): string => `[${times(count, () => item)}]`;
const nested = (depth: number): string => "[".repeat(depth) + "]".repeat(depth);
const key = (i: number): string => `"k${i.toString(36)}"`;

const widget = (json: string, field = "free"): string => reviewOf(creating("Widget", { [field]: HERE }), json);
const ofBytes = (bytes: number, first = "x"): string =>
  widget(`"${first}${"x".repeat(bytes - widget(`"${first}"`).length - (Buffer.byteLength(first) - 1))}"`);

function update(json: string): string {
  const request = creating("Widget", { free: HERE });
  return reviewOf({ ...request, operation: "UPDATE", oldObject: request.object }, json);
}

function pod(changes: { labels?: string; containers?: string }, json: string): string {
  const { labels = { app: "abuse" }, containers = POD.spec?.containers } = changes;
  return reviewOf(
    { object: { ...POD, metadata: { ...POD.metadata, labels }, spec: { ...POD.spec, containers } } },
    json,
  );
}

/** The update that takes the first of many finalizers off a Widget that is being deleted. */
function finalizerRemoval(count: number): string {
  const request = creating("Widget", {});
  const finalizers = Array.from({ length: count }, (_, i) => `a/${i}`);
  const holding = (kept: string[]): object => ({
    ...request.object,
    metadata: { ...POD.metadata, deletionTimestamp: "2025-01-01T00:00:00Z", finalizers: kept },
  });
  return reviewOf({
    ...request,
    operation: "UPDATE",
    oldObject: holding(finalizers),
    object: holding(finalizers.slice(1)),
  });
}

export const BODIES: Body[] = [
  { name: "a string, 32 MiB", text: () => ofBytes(MAX_BYTES), outcomes: ALLOWED, floods: true },
  { name: "a two-byte string, 32 MiB", text: () => ofBytes(MAX_BYTES, "€"), outcomes: ALLOWED },
  { name: "escapes, 31 MiB", text: () => widget(`"${"\\u003c".repeat((31 * MiB) / 6)}"`), outcomes: ALLOWED },
  {
    name: "a byte too many",
    text: () => ofBytes(MAX_BYTES + 1),
    outcomes: refused(413),
    floods: true,
    inShortForm: true,
  },
  {
    name: "nested to the limit",
    text: () => widget(nested(MAX_DEPTH - 2)),
    outcomes: ALLOWED,
    floods: true,
    inShortForm: true,
  },
  { name: "a level too deep", text: () => widget(nested(MAX_DEPTH - 1)), outcomes: refused(400), inShortForm: true },
  { name: "500,000 levels deep", text: () => widget(nested(5e5)), outcomes: refused(400), floods: true },
  { name: "10 million empty objects", text: () => widget(list(1e7, "{}")), outcomes: refused(413), floods: true },
  { name: "empty objects, 31 KiB", text: () => widget(list(10_300, "{}")), outcomes: ALLOWED, floods: true },
  {
    name: "empty objects, 250 KiB",
    text: () => widget(list(85_000, "{}")),
    outcomes: ALLOWED,
    floods: true,
    inShortForm: true,
  },
  { name: "the most empty objects", text: () => widget(list(STRUCTURE / 3, "{}")), outcomes: ALLOWED, floods: true },
  { name: "the most, in an update", text: () => update(list(STRUCTURE / 3, "{}")), outcomes: ALLOWED },
  {
    name: "the most nested lists",
    text: () => widget(list(STRUCTURE / 501, nested(250))),
    outcomes: ALLOWED,
    floods: true,
  },
  {
    name: "the most keys",
    text: () => widget(`{${times(STRUCTURE / 6, (i) => `${key(i)}:""`)}}`),
    outcomes: ALLOWED,
    floods: true,
  },
  {
    name: "the most unlike objects",
    text: () => widget(`[${times(STRUCTURE / 8, (i) => `{${key(i)}:""}`)}]`),
    outcomes: ALLOWED,
  },
  {
    name: "50,000 numbered keys",
    text: () => widget(list(50_000, '{"1000":""}')),
    outcomes: ALLOWED,
    inShortForm: true,
  },
  {
    name: "the most numbered keys",
    text: () => widget(list(STRUCTURE / 8, '{"1000":""}')),
    outcomes: ALLOWED,
  },
  {
    name: "the most big integers",
    text: () => widget(list(STRUCTURE / 20, "9223372036854775807")),
    outcomes: ALLOWED,
    floods: true,
  },
  { name: "integers of 300 digits", text: () => widget(list(STRUCTURE / 301, "7".repeat(300))), outcomes: ALLOWED },
  {
    name: "the most items to default or refuse",
    text: () => widget(list(STRUCTURE / 3, "{}"), "parts"),
    outcomes: INVALID,
  },
  { name: "the most items of a set", text: () => widget(`[${times(STRUCTURE / 3, key)}]`, "tags"), outcomes: ALLOWED },
  {
    name: "the most fields to prune",
    text: () => widget(list(STRUCTURE / 8, '{"x":""}'), "parts"),
    outcomes: INVALID,
  },
  {
    name: "the most labels",
    text: () => pod({ labels: HERE }, `{${times(STRUCTURE / 6, (i) => `${key(i)}:""`)}}`),
    outcomes: ALLOWED,
  },
  { name: "150,000 finalizers", text: () => finalizerRemoval(150_000), outcomes: ALLOWED },
  {
    name: "the most containers",
    text: () => pod({ containers: HERE }, `[${times(STRUCTURE / 14, (i) => `{"name":${key(i)},"image":"a"}`)}]`),
    outcomes: INVALID,
    floods: true,
  },
];
