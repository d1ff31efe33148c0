import type { k8s } from "@pratique/core";
import type { Sparse } from "@pratique/schema/fields";
import { atLeast, format, notNegative, portNumber, portNumberOrName } from "../formats.js";
import { eachUnindexed, exactlyOne, fields, forbidden, must, oneOf, onParent, required, type Rule } from "../rules.js";

const headerName = format(/^[-A-Za-z0-9]+$/, 'letters, digits or "-"');

const actions = {
  exec: fields<k8s.ExecAction>({ command: required() }),
  httpGet: fields<k8s.HTTPGetAction>({
    port: portNumberOrName,
    scheme: oneOf("HTTP", "HTTPS"),
    httpHeaders: eachUnindexed(fields<k8s.HTTPHeader>({ name: onParent(headerName) })),
  }),
  tcpSocket: fields<k8s.TCPSocketAction>({ port: portNumberOrName }),
};

function probe(successThreshold: Rule<number>, terminationGracePeriodSeconds: Rule<number>): Rule<Sparse<k8s.Probe>> {
  return fields<k8s.Probe>(
    {
      ...actions,
      grpc: fields<k8s.GRPCAction>({ port: portNumber }),
      initialDelaySeconds: notNegative,
      timeoutSeconds: notNegative,
      periodSeconds: notNegative,
      failureThreshold: notNegative,
      successThreshold,
      terminationGracePeriodSeconds,
    },
    exactlyOne(["exec", "httpGet", "tcpSocket", "grpc"], "field"),
  );
}

export const readinessProbe = probe(notNegative, forbidden("cannot be set on a readiness probe"));

/** A liveness or startup probe. */
export const restartingProbe = probe(
  must((count) => count === 1, "must be 1 on a liveness or startup probe"),
  atLeast(1),
);

const hook = fields<k8s.LifecycleHandler>(actions, exactlyOne(["exec", "httpGet", "tcpSocket", "sleep"], "field"));

export const lifecycle = fields<k8s.Lifecycle>({ postStart: hook, preStop: hook });

export function sleepsWithin(gracePeriod: number): Rule<Sparse<k8s.Lifecycle>> {
  return (hooks, at) => {
    for (const name of ["postStart", "preStop"] as const) {
      const seconds = hooks[name]?.sleep?.seconds;
      if (seconds !== undefined && (seconds < 0 || seconds > gracePeriod))
        at.child(`${name}.sleep`).error(
          `must be from 0 to terminationGracePeriodSeconds (${gracePeriod}), not ${seconds}`,
        );
    }
  };
}
