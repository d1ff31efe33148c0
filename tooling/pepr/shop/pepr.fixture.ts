import { PeprModule } from "pepr";
import { orders, stock } from "./capabilities.fixture.js";

new PeprModule({ pepr: { uuid: "bench", onError: "reject" } }, [orders, stock]);
