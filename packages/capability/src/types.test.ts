import { fileURLToPath } from "node:url";
import ts from "typescript";
import { expect, test } from "vitest";

const SOURCE = `
import { a, Capability, kind, type MutateRequest, sdk } from "./index.js";
const { When } = new Capability({ name: "typed" });
class Widget extends a.GenericKind { declare spec: { size: number } }
const image = (request: MutateRequest<a.Pod>): string | undefined => sdk.containers(request)[0]?.image;
const secret: kind.Secret = { data: { key: "value" } };
When(a.Pod).IsCreated().Mutate(image).Validate(({ Raw, Approve }) => Approve([Raw.spec!.containers[0]!.name]));
When(a.Deployment).IsUpdated().OnSubresource("scale").Mutate(({ Raw }) => Raw.status?.selector?.length);
When(a.NetworkPolicy).IsCreated().Mutate(({ Raw }) => Raw.spec?.ingress?.[0]?.from);
When(a.Pod).IsCreated().Mutate(({ Raw }) => Raw.spec?.contaners);
When(a.Pod).IsCreated().Mutate(({ Merge }) => Merge({ spec: { hostNetwork: "yes" } }));
When(Widget).IsCreated().Mutate(({ Raw }) => Raw.spec.size.length);
`;

test("kinds give real field types in an editor", () => {
  const file = fileURLToPath(new URL("policy.ts", import.meta.url));
  const paths = { "@pratique/*": [fileURLToPath(new URL("../../*/src/index.ts", import.meta.url))] };
  const options = {
    strict: true,
    skipLibCheck: true,
    target: ts.ScriptTarget.ES2023,
    module: ts.ModuleKind.Preserve,
    paths,
    types: [],
  };
  const host = { ...ts.createCompilerHost(options) };
  const { getSourceFile } = host;
  host.getSourceFile = (name, version) =>
    name === file ? ts.createSourceFile(name, SOURCE, version) : getSourceFile(name, version);
  const program = ts.createProgram([file], options, host);
  const errors = program.getSemanticDiagnostics(program.getSourceFile(file));
  expect(errors.map(({ messageText }) => ts.flattenDiagnosticMessageText(messageText, " "))).toEqual([
    "Property 'contaners' does not exist on type 'PodSpec'. Did you mean 'containers'?",
    "Type 'string' is not assignable to type 'boolean | undefined'.",
    "Property 'length' does not exist on type 'number'.",
  ]);
});
