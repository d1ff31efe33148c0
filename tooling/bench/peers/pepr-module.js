// A Pepr module with the capabilities that a CommonJS file exports.
import { createRequire } from "node:module";

const [library, capabilities, port] = process.argv.slice(2);
const require = createRequire(import.meta.url);
const { PeprModule } = require(library);

const settings = { description: "bench", pepr: { uuid: "bench", onError: "reject", alwaysIgnore: { namespaces: [] } } };
const module = new PeprModule(settings, Object.values(require(capabilities)), { deferStart: true });
// The argument goes to `listen` as it is. A bare port would bind every interface.
module.start({ port: Number(port), host: "127.0.0.1" });
