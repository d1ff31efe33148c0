import { type ApiModel, lastPart } from "./openapi.js";

const capitalise = (word: string): string => word.charAt(0).toUpperCase() + word.slice(1);

function partsOf(id: string): { group: string; version: string; name: string } {
  const [name = "", version = "", group = ""] = id.split(".").reverse();
  return { group, version, name };
}

/**
 * A unique name for each type. Among namesakes the plain name goes to a kind before any other type, then to the group
 * that people mean by it, then to the preferred version. The others gain their version (`HorizontalPodAutoscalerV1`)
 * or their group (`CoreEvent`).
 */
export function nameTypes({ schemas, kinds }: ApiModel): Map<string, string> {
  const packages = [...kinds.keys()].map((id) => id.slice(0, id.lastIndexOf(".")));
  const rank = (id: string): number => {
    const place = packages.indexOf(id.slice(0, id.lastIndexOf(".")));
    const favoured = ["events", "rbac"].includes(partsOf(id).group);
    return (kinds.has(id) ? 0 : 2000) + (favoured ? 0 : 1000) + place;
  };
  const ranked = [...schemas.keys()].sort((left, right) => rank(left) - rank(right));
  return new Map(
    [...schemas.keys()].map((id) => {
      const { group, version, name } = partsOf(id);
      const winner = ranked.find((other) => lastPart(other) === name) ?? id;
      if (winner === id) return [id, name];
      return [id, partsOf(winner).group === group ? name + capitalise(version) : capitalise(group) + name];
    }),
  );
}
