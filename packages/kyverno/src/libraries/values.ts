import {
  DOUBLE,
  double,
  DURATION,
  type Duration,
  DYN,
  ErrorValue,
  FIRST_INSTANT,
  floatOf,
  func,
  INT,
  isMap,
  type Library,
  listOf,
  lookUp,
  mapOf,
  objectType,
  roundHalfAway,
  spend,
  STRING,
  TIMESTAMP,
  Timestamp,
  type Value,
  type ValueOrError,
} from "@pratique/cel";
import { setOwn } from "@pratique/core";
import { runningScope } from "../scope.js";
import { withPrefix } from "./names.js";

const SERVICE_ACCOUNT = objectType("user.ServiceAccount", { Name: STRING, Namespace: STRING });

function parseServiceAccount(username: string): Value {
  spend(40 + username.length);
  const [, Namespace = "", Name = ""] = /^system:serviceaccount:([^:]*):(.*)$/s.exec(username) ?? [];
  return { Name, Namespace };
}

function listObjToMap(keys: Value[], values: Value[], keyField: string, valueField: string): ValueOrError {
  if (keys.length !== values.length) {
    return new ErrorValue(`listObjToMap must take lists of equal length, not ${keys.length} and ${values.length}`);
  }
  spend(keys.length * 128);
  const map: Record<string, Value> = {};
  for (const [i, entry] of keys.entries()) {
    const other = values[i] ?? null;
    if (!isMap(entry) || !isMap(other)) return new ErrorValue("listObjToMap must take lists of maps");
    const [key, value = null] = [lookUp(entry, keyField), lookUp(other, valueField)];
    if (typeof key !== "string") return new ErrorValue(`listObjToMap: item ${i} has no string under ${keyField}`);
    if (value instanceof ErrorValue) return value;
    setOwn(map, key, value);
  }
  return map;
}

function round(value: Value, places: Value): Value {
  // V8 gives 10 ** -5 as a little less than 1e-5.
  const shift = floatOf(places) < 0 ? 1 / 10 ** -floatOf(places) : 10 ** floatOf(places);
  return double(roundHalfAway(floatOf(value) * shift) / shift);
}

/** Go counts from year 1, so weeks begin on Monday. */
function truncate(time: Timestamp, { nanos: step }: Duration): Timestamp {
  return step <= 0n ? time : new Timestamp(time.nanos - ((time.nanos - FIRST_INSTANT) % step), time.offsetMinutes);
}

function toCron({ seconds, offsetMinutes }: Timestamp): string {
  spend(300);
  const date = new Date((seconds + offsetMinutes * 60) * 1000);
  return [date.getUTCMinutes(), date.getUTCHours(), date.getUTCDate(), date.getUTCMonth() + 1, date.getUTCDay()].join(
    " ",
  );
}

/** The functions on users, lists, numbers and times. */
export const valuesLibrary: Library = {
  overloads: [
    ...withPrefix("user", [func("parseServiceAccount", [STRING], SERVICE_ACCOUNT, parseServiceAccount)]),
    ...withPrefix("transform", [
      func("listObjToMap", [listOf(DYN), listOf(DYN), STRING, STRING], mapOf(DYN, DYN), listObjToMap),
    ]),
    func("math.round", [DOUBLE, INT], DOUBLE, round),
    func("time.now", [], TIMESTAMP, () => new Timestamp(BigInt(Math.trunc(runningScope().now())) * 1_000_000n)),
    func("time.truncate", [TIMESTAMP, DURATION], TIMESTAMP, truncate),
    func("time.toCron", [TIMESTAMP], STRING, toCron),
  ],
};
