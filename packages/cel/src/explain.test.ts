import { expect, test } from "vitest";
import { DYN, explainResult, kubernetesEnvironment } from "./index.js";

const environment = kubernetesEnvironment().extend({ variables: { pod: DYN } });
const pod = {
  replicas: 11,
  labels: { team: "shop" },
  volumes: [],
  containers: [
    { name: "a", image: "a:1" },
    { name: "b", image: "b:latest" },
    { name: "c", image: "c:1" },
  ],
};

test.each([
  ["pod.replicas <= 10", ["pod.replicas = 11"]],
  ["pod.labels['team'] == 'shop' && pod.replicas < 5", ["pod.replicas = 11"]],
  ["has(pod.labels.tier) || pod.replicas < 5", ["has(pod.labels.tier) = false", "pod.replicas = 11"]],
  ["pod.containers.all(c, !c.image.endsWith(':latest'))", ['c.image = "b:latest"']],
  ["!pod.containers.exists(c, c.name == 'c')", ['c.name = "c"']],
  ["pod.volumes.exists(v, v.name == 'tmp')", ["pod.volumes = []"]],
  ["pod.replicas * 2 < 20", ["pod.replicas * 2 = 22", "pod.replicas = 11"]],
  ["pod.?limits.cpu.orValue(0) > 1", ["pod.?limits.cpu.orValue(0) = 0", "pod.?limits.cpu = optional.none()"]],
  ["pod.spec.size > 1", ["pod.spec.size fails: no such key: spec"]],
  ["int(pod.labels.team) > 1", ['pod.labels.team = "shop"']],
  ["'tier' in pod.labels", ['pod.labels = {"team": "shop"}']],
  ["pod.replicas < 5 && true && true", ["pod.replicas = 11"]],
  ["false", []],
])("%s", (source, lines) => {
  expect(explainResult(environment.compile(source), { pod })).toEqual(lines);
});

test("a long loop and a long value give a short explanation", () => {
  const program = environment.compile("pod.exists(text, text == '')");
  const lines = explainResult(program, { pod: Array.from({ length: 10_000 }, (_, i) => String(i).repeat(200)) });
  expect(lines.map((line) => line.length)).toEqual([167, 167, 167]);
});
