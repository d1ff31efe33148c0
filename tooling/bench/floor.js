// The least that an admission server on Node can cost: it parses the review and allows it.
import { Buffer } from "node:buffer";
import { readFileSync } from "node:fs";
import { createServer } from "node:https";

const [port, certFile, keyFile] = process.argv.slice(2);
const options = { cert: readFileSync(certFile), key: readFileSync(keyFile), keepAliveTimeout: 120_000 };

createServer(options, (request, response) => {
  if (request.method === "GET") return response.end();
  const chunks = [];
  request.on("data", (chunk) => chunks.push(chunk));
  request.on("end", () => {
    const { uid } = JSON.parse(Buffer.concat(chunks).toString()).request;
    const review = { apiVersion: "admission.k8s.io/v1", kind: "AdmissionReview", response: { uid, allowed: true } };
    const body = JSON.stringify(review);
    response.writeHead(200, { "content-type": "application/json", "content-length": Buffer.byteLength(body) });
    response.end(body);
  });
}).listen(Number(port), "127.0.0.1");
