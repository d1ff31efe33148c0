import type { Plugin, Policy } from "@pratique/core";

/** A plugin's data, which is all that webhook rules, rights and the leader's election follow from. It cannot be run. */
export function describePlugin(plugin: Plugin): Plugin {
  const describePolicy = (policy: Policy): object => ({ ...scalarsOf(policy), name: policy.name, match: policy.match });
  const description = {
    ...scalarsOf(plugin),
    name: plugin.name,
    mutators: plugin.mutators?.map(describePolicy),
    validators: plugin.validators?.map(describePolicy),
    needs: plugin.needs?.map(({ kind: { group, version, kind }, indexes, ...need }) => ({
      ...need,
      kind: { group, version, kind },
      cached: need.cached ?? Boolean(indexes?.length),
    })),
    controllers: plugin.controllers?.map(({ name }) => ({ name })),
  };
  return description as Plugin;
}

function scalarsOf(value: object): object {
  const isScalar = ([, member]: [string, unknown]): boolean => ["string", "number", "boolean"].includes(typeof member);
  return Object.fromEntries(Object.entries(value).filter(isScalar));
}
