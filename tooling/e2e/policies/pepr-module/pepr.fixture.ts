import { Log, PeprModule } from "pepr";
import { Bakery } from "./capabilities/bakery.fixture";
import { Errands } from "./capabilities/errands.fixture";

const cfg = {
  description: "Uses every part of the API",
  pepr: { uuid: "bakery", onError: "audit", webhookTimeout: 10, alwaysIgnore: { namespaces: ["closed"] } },
};

new PeprModule(cfg, [Bakery, Errands], {
  deferStart: true,
  beforeHook: ({ operation, name }) => Log.info(`before ${operation} ${name}`),
  afterHook: ({ allowed, patchType }) => Log.info(`after ${allowed} ${patchType}`),
}).start(3000);
