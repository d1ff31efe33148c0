import { MemoryCluster } from "@pratique/core";
import { Engine, SurveyView } from "@pratique/engine";
import { expect, test } from "vitest";
import { pod } from "../../core/src/requests.fixture.js";
import { surveyWithExceptions } from "./scan-exceptions.js";

test("an object that only its replacement will repair gets an exception for its updates, from that rule alone", async () => {
  const match = (...operations) => ({ kindRule: { group: "", kind: "Pod", operations } });
  const rule = (name, isFaulty) => ({
    name,
    match: match("CREATE", "UPDATE"),
    validate: (request) => (isFaulty(request) ? [{ action: "deny", message: "no" }] : []),
  });
  const mutate = ({ object }) => void (object.metadata.labels = { team: "shop" });
  const plugin = {
    name: "rules",
    mutators: [{ name: "label", match: match("CREATE"), mutate }],
    validators: [
      rule("labelled", ({ object }) => !object.metadata.labels?.team),
      rule("frozen", ({ operation }) => operation === "UPDATE"),
    ],
  };
  const pods = { group: "", version: "v1", kind: "Pod", resource: "pods", namespaced: true, verbs: ["create", "list"] };
  const client = {
    groups: async () => [""],
    resourcesIn: async () => [pods],
    pages: () => [{ items: [pod()], remaining: 0 }],
  };
  const view = new SurveyView(new MemoryCluster());
  const options = { client, view, engine: new Engine({ cluster: view }), report() {}, writesExceptions: true };
  const { exceptions } = await surveyWithExceptions([plugin], options);
  expect(exceptions.documents.map(({ spec }) => spec)).toMatchObject([
    {
      policies: [expect.stringContaining("labelled")],
      match: { resourceRules: [{ operations: ["UPDATE"], resourceNames: [pod().metadata.name] }] },
      existingViolations: true,
    },
  ]);
});
