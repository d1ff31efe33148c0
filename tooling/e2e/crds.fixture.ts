import { MemoryCluster } from "@pratique/core";
import { Engine, Rehearsal } from "@pratique/engine";
import { customResourcePlugin } from "@pratique/schema";
import { createRequest } from "../../packages/core/src/requests.fixture.js";
import { eventually } from "../control-plane/index.js";

export const DEFINITIONS = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions";

/** The server's objections to a request, as `{ path, message }`. */
export function causesOf({ status, body }) {
  if (status < 300) return [];
  if (status !== 422) return [{ path: "", message: `${status}: ${body.message}` }];
  return body.details.causes.map(({ field, message }) => ({ path: field === "<nil>" ? "" : field, message }));
}

export const objectionsTo = async (plane, crd) =>
  causesOf(await plane.request("POST", `${DEFINITIONS}?dryRun=All`, crd));

/** A copy of a CRD of one version, with the suggested bounds. */
export function withBounds(crd, bounds) {
  const copy = structuredClone(crd);
  for (const { pointer, keyword, value } of bounds) {
    const keys = pointer.split("/").slice(1);
    keys.reduce((schema, key) => schema[key], copy.spec.versions[0].schema.openAPIV3Schema)[keyword] = value;
  }
  return copy;
}

export const resourceOf = ({ spec }, name, body) => ({
  apiVersion: `${spec.group}/v1`,
  kind: spec.names.kind,
  ...body,
  metadata: { name, ...body.metadata },
});

export const collectionOf = ({ spec }) => `/apis/${spec.group}/v1/${spec.names.plural}`;

/** Creates a CRD or replaces it, and waits until `isInForce` holds of the answer to a dry run with `probe`. */
export async function install(plane, crd, probe, isInForce) {
  const { status, body } = await plane.request(
    "PATCH",
    `${DEFINITIONS}/${crd.metadata.name}?fieldManager=test&force=true`,
    crd,
    { "content-type": "application/apply-patch+yaml" },
  );
  if (status >= 300) throw new Error(body.message);
  await eventually(crd.metadata.name, async () =>
    isInForce(await plane.request("POST", `${collectionOf(crd)}?dryRun=All`, resourceOf(crd, "probe", probe))),
  );
}

const content = ({ metadata, ...rest }) => ({ ...rest, labels: metadata.labels, finalizers: metadata.finalizers });

const withoutGoDetails = (text) =>
  text
    .replace(/^<nil>: /, "")
    .replace(/(Invalid (?:duration|\S+ formatted string) .*?): .* evaluating/, "$1 evaluating");

/** Makes one write, as a dry run on the server and offline, and gives both outcomes in the same form. */
export async function judges(plane, crd) {
  const cluster = new MemoryCluster([structuredClone(crd)]);
  const engine = new Engine({ cluster });
  await engine.load([customResourcePlugin(crd)]);
  const rehearsal = new Rehearsal({ engine, cluster });
  const resource = { group: crd.spec.group, version: "v1", resource: crd.spec.names.plural };
  const sorted = (texts) => [...new Set(texts.map(withoutGoDetails))].sort();

  return async (object, oldObject, subResource) => {
    const target = [collectionOf(crd), oldObject?.metadata.name ?? [], subResource ?? []].flat().join("/");
    const reply = await plane.request(oldObject ? "PUT" : "POST", `${target}?dryRun=All`, object);
    const denials = causesOf(reply).map(({ path, message }) =>
      path ? `${path}: ${message}` : message.replace(/^Invalid value: null: (?=some validation rules)/, ""),
    );
    const update = oldObject && { operation: "UPDATE", oldObject, subResource };
    const outcome = await rehearsal.review(createRequest(object, { resource, ...update }));
    const messages = (action) =>
      sorted(outcome.findings.filter((one) => one.action === action).map((one) => one.message));
    return {
      status: reply.status,
      server: {
        denials: sorted(denials),
        warnings: sorted(reply.warnings),
        stored: reply.status < 300 && content(reply.body),
      },
      offline: {
        denials: messages("deny"),
        warnings: messages("warn"),
        stored: outcome.allowed && content(outcome.object),
      },
    };
  };
}
