import { appendFileSync, existsSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { a, Capability } from "pratique";

// All replicas append to one file, so its order is the order of events.
const note = (entry) => appendFileSync(process.env.JOURNAL, `${JSON.stringify({ pid: process.pid, ...entry })}\n`);

async function work(event, { metadata: { name }, data }, fails) {
  note({ event: "start", name });
  await sleep(5);
  note({ event: "end", name });
  if (fails) throw new Error("not this time");
  note({ event, name, step: data.step });
}

export const journal = new Capability({ name: "journal" });

journal
  .When(a.ConfigMap)
  .IsCreatedOrUpdated()
  .InNamespace("chaos")
  .Reconcile((object, _phase, _log, { failures }) =>
    work("reconciled", object, object.metadata.name.endsWith("7") && failures === 0),
  )
  .Finalize((object) =>
    work("finalized", object, object.metadata.name.endsWith("00") && !existsSync(process.env.RELEASE)),
  );
