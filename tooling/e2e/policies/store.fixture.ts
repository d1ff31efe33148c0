import { a, Capability } from "pratique";

export const store = new Capability({ name: "store" });
const { When, Store } = store;

/** The name of a ConfigMap picks one. Its result comes back as a warning. */
const commands = {
  get: ({ key }) => Store.getItem(key),
  set: ({ key, value }) => (Store.setItem(key, value), Store.getItem(key)),
  fill: ({ key, text, times }) => Store.setItemAndWait(key, text.repeat(Number(times))),
  ping: () => "pong",
  async "set-and-die"({ key, value }) {
    await Store.setItemAndWait(key, value);
    process.kill(process.pid, "SIGKILL");
  },
  async count({ times }) {
    let lost = 0;
    for (let added = 0; added < Number(times);) {
      const seen = Store.getItem("count");
      if (await Store.compareAndSet("count", seen, String(Number(seen) + 1))) added++;
      else lost++;
    }
    return lost;
  },
};

When(a.ConfigMap)
  .IsCreated()
  .Validate(async ({ Raw, Approve }) => Approve([String(await commands[Raw.metadata.name](Raw.data))]));
