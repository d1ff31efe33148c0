import { a, Capability } from "pratique";

export const faults = new Capability({ name: "faults" });
const { When, Store } = faults;

function misbehave({ metadata: { name } }, _phase, log) {
  if (name === "throws") throw new Error("thrown");
  if (name === "rejects") return Promise.reject(new Error("rejected"));
  if (name === "hangs") return new Promise(() => undefined);
  if (name === "strays") void Promise.reject(new Error("stray"));
  log.info(`did ${name}`);
}

const objects = When(a.ConfigMap).IsCreatedOrUpdated().InNamespace("faults");
objects.Alias("watch").Watch(misbehave);
objects
  .Alias("reconcile")
  .Validate((request) => request.Approve())
  .Reconcile(misbehave);
Store.subscribe(() => Promise.reject(new Error("a listener")));
