import { setTimeout as sleep } from "node:timers/promises";
import { a, Capability, type Plugin } from "pratique";

// Each of these spins for the ConfigMap that bears its name.

export function spin(): never {
  for (;;);
}

export async function spinLater(): Promise<never> {
  await sleep(1);
  spin();
}

export const spinners = new Capability({ name: "spinners" });
const created = spinners.When(a.ConfigMap).IsCreated();
const when = (name: string): ReturnType<typeof created.Alias> => created.WithName(name).Alias(name);

when("mutate").Mutate(spin);
when("mutate-after-await").Mutate(spinLater);
when("validate").Validate(spin);
when("validate-after-await").Validate(spinLater);
when("watch").Watch(spin);
when("reconcile-after-await").Reconcile(spinLater);
when("endless-awaits").Validate(async () => {
  for (;;) await Promise.resolve();
});
when("regular-expression").Validate((request) =>
  /^(a+)+$/.test(`${"a".repeat(99)}!`) ? request.Approve() : request.Deny(),
);

when("out-of-memory").Validate(() => {
  for (const hoard: number[][] = []; ;) hoard.push(Array<number>(10_000).fill(0));
});

export const plugin: Plugin = {
  name: "plain",
  validators: [{ name: "plugin-after-await", match: { filters: { name: "plugin-after-await" } }, validate: spinLater }],
};
