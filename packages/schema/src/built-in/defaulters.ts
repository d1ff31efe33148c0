/** A struct's fields before its defaults are in: any can be missing, and Go writes some empty lists as null. */
export type Sparse<T> = T extends (infer Item)[]
  ? Sparse<Item>[] | null
  : T extends object
    ? string extends keyof T
      ? T
      : { [Key in keyof T]?: Sparse<T[Key]> }
    : T;

/** By the name of the struct in `k8s`. Each edits its struct in place, after those of its fields have run. */
export type Defaulters = Record<string, (struct: never) => void>;

/** Sets the fields that have no value yet. */
export function fill<T extends object>(struct: T, defaults: NoInfer<T>): void {
  for (const key in defaults) struct[key] ??= defaults[key];
}
