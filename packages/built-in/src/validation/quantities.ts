import { Quantity } from "@pratique/core";
import { isQualifiedName, qualifiedName } from "./formats.js";
import { quote, type Rule } from "./rules.js";

export type ResourceList = Record<string, string>;

const COMPUTE = /^(cpu|memory|ephemeral-storage|hugepages-.*)$/;
const COUNTED =
  /^(pods|resourcequotas|services(\.nodeports|\.loadbalancers)?|replicationcontrollers|secrets|configmaps|persistentvolumeclaims)$/;
const REQUESTS_AND_LIMITS = /^((requests|limits)\.(cpu|memory|ephemeral-storage)|requests\.(storage|hugepages-.*))$/;

export const isHugePages = (name: string): boolean => name.startsWith("hugepages-");

const isNative = (name: string): boolean => !name.includes("/") || name.includes("kubernetes.io/");

/** A device's resource, such as `example.com/gpu`. */
const isExtended = (name: string): boolean =>
  !isNative(name) && !name.startsWith("requests.") && isQualifiedName(`requests.${name}`);

/** Whether a request may be less than its limit. */
export const canOvercommit = (name: string): boolean => isNative(name) && !isHugePages(name);

export const isQuotaResource = (name: string): boolean =>
  COMPUTE.test(name) || COUNTED.test(name) || REQUESTS_AND_LIMITS.test(name);

export const compare = (left: string, right: string): number =>
  left === right ? 0 : Quantity.parse(left).compare(Quantity.parse(right));

const isWhole = (text: string): boolean => {
  const amount = Quantity.parse(text).toNumber();
  return Number.isInteger(amount) || !Number.isFinite(amount);
};

export const notNegativeQuantity: Rule<string> = (text, at) => {
  if (text.startsWith("-") && Quantity.parse(text).sign < 0) at.error(`must not be negative, but is ${text}`);
};

export const positiveQuantity: Rule<string> = (text, at) => {
  if (Quantity.parse(text).sign <= 0) at.error(`must be more than 0, but is ${text}`);
};

export const wholeBytes: Rule<string> = (text, at) => {
  if (!/^\d+([KMGT]i)?$/.test(text) && !isWhole(text))
    at.warn(`${text} is not a whole number of bytes; "m" means thousandths, and "Mi" mebibytes`);
};

function resourceNames(isStandard: (name: string) => boolean, examples: string): Rule<string> {
  return (name, at) => {
    if (!isQualifiedName(name)) qualifiedName(name, at);
    else if (!name.includes("/") && !isStandard(name))
      at.error(`${quote(name)} is not a resource here: use ${examples}, or a name with a domain`);
  };
}

const computeResourceName = resourceNames(
  (name) => COMPUTE.test(name),
  "cpu, memory, ephemeral-storage, hugepages-SIZE",
);

export const containerResourceName: Rule<string> = (name, at) => {
  if (name === "cpu" || name === "memory") return;
  computeResourceName(name, at);
  if (!isNative(name) && isQualifiedName(name) && !isExtended(name))
    at.error(`${quote(name)} must be a device's resource, such as "example.com/gpu"`);
};

export const anyResourceName = resourceNames(
  (name) => isQuotaResource(name) || name === "storage",
  "cpu, memory, storage",
);

export const quotaResourceName = resourceNames(isQuotaResource, "a name such as requests.cpu, limits.memory or pods");

export function resourceList(nameRule: Rule<string>): Rule<ResourceList> {
  return (list, at) => {
    for (const [name, amount] of Object.entries(list)) {
      const entry = at.item(name);
      nameRule(name, entry);
      notNegativeQuantity(amount, entry);
      if ((COUNTED.test(name) || isExtended(name)) && !isWhole(amount))
        entry.error(`must be a whole number, not ${amount}`);
    }
  };
}
