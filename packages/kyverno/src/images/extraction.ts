import { toJson } from "@pratique/cel";
import {
  type AdmissionRequest,
  CONTAINER_LISTS,
  isRecord,
  type KubeObject,
  listOf,
  podTemplateOf,
  setOwn,
} from "@pratique/core";
import type { Scope } from "../scope.js";
import { ExpressionError } from "./patterns.js";
import type { ImagePolicy } from "./policy.js";

/** Images by the name of their list, such as `initContainers`. */
export type ImageLists = Record<string, string[]>;

/** A container, or a volume that mounts an image. */
export interface ImageUse {
  list: (typeof CONTAINER_LISTS)[number] | "imageVolumes";
  name: unknown;
  image: string;
  /** The object that names the image, so that a mutator can change it. */
  holder: Record<string, unknown>;
}

export const isPod = ({ kind }: AdmissionRequest): boolean => kind.kind === "Pod" && kind.group === "";

/** Those of a Pod or a Pod template that have an image. A mutator sees them before the API server has checked them. */
export function imageUsesOf(object: KubeObject | null | undefined, { kind }: AdmissionRequest): ImageUse[] {
  const spec = object ? podTemplateOf(object, kind)?.spec : undefined;
  const uses: ImageUse[] = [];
  for (const list of CONTAINER_LISTS) {
    for (const holder of listOf(spec?.[list])) {
      if (!isRecord(holder) || typeof holder.image !== "string") continue;
      uses.push({ list, name: holder.name, image: holder.image, holder });
    }
  }
  for (const volume of listOf(spec?.volumes)) {
    if (!isRecord(volume) || !isRecord(volume.image) || typeof volume.image.reference !== "string") continue;
    uses.push({ list: "imageVolumes", name: volume.name, image: volume.image.reference, holder: volume.image });
  }
  return uses;
}

export function setImage({ list, holder }: ImageUse, image: string): void {
  holder[list === "imageVolumes" ? "reference" : "image"] = image;
}

/** The image of the same container or volume in the stored object. */
export function storedImageOf({ list, name }: ImageUse, stored: readonly ImageUse[]): string | undefined {
  return stored.find((other) => other.list === list && other.name === name)?.image;
}

/**
 * The images that the policy must judge. Undefined for a deletion, or an update that changes none. In a Pod, whose other
 * containers are running already, only the changed ones count.
 */
export function imagesToJudge(policy: ImagePolicy, scope: Scope): ImageLists | undefined {
  const { request } = scope.subject;
  if (request.operation === "DELETE") return undefined;
  const isUpdate = request.operation === "UPDATE";
  const stored = isUpdate ? imageUsesOf(request.oldObject, request) : [];
  const lists: ImageLists = { containers: [], initContainers: [], ephemeralContainers: [], imageVolumes: [] };
  let hasChange = !isUpdate;
  const add = (list: string[], image: string, isStored: boolean): void => {
    if ((isStored && isPod(request)) || !policy.matchesImage(image, scope)) return;
    list.push(image);
    hasChange ||= !isStored;
  };
  for (const use of imageUsesOf(request.object, request)) {
    const { list, image } = use;
    if (!policy.extractors.has(list)) add((lists[list] ??= []), image, storedImageOf(use, stored) === image);
  }
  const before = isUpdate && policy.extractors.size > 0 ? storedExtracts(policy, scope) : undefined;
  for (const [name, images] of extract(policy, scope)) {
    const list: string[] = [];
    for (const image of images) add(list, image, before?.get(name)?.includes(image) ?? false);
    setOwn(lists, name, list);
  }
  return hasChange ? lists : undefined;
}

function extract({ extractors }: ImagePolicy, scope: Scope): Map<string, string[]> {
  const found = new Map<string, string[]>();
  for (const [name, program] of extractors) {
    const { value, error } = scope.evaluate(program);
    const images = error === undefined ? toJson(value) : undefined;
    if (!Array.isArray(images) || !images.every((image) => typeof image === "string")) {
      throw new ExpressionError(program, error ?? "it is not a list of strings");
    }
    found.set(name, images);
  }
  return found;
}

/** Undefined if they cannot be told, and then every image is new. */
function storedExtracts(policy: ImagePolicy, scope: Scope): Map<string, string[]> | undefined {
  const { request, present } = scope.subject;
  const show = (object: KubeObject | null | undefined): void => {
    scope.set("object", object ? scope.view.read(present?.(object) ?? object) : null);
    scope.forgetVariables();
  };
  show(request.oldObject);
  try {
    return extract(policy, scope);
  } catch (error) {
    if (error instanceof ExpressionError) return undefined;
    throw error;
  } finally {
    show(request.object);
  }
}
