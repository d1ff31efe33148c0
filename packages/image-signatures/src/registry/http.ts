import { lookup } from "node:dns";
import { type Agent, type IncomingHttpHeaders, type IncomingMessage, request as httpRequest } from "node:http";
import { request as httpsRequest } from "node:https";
import type { LookupFunction } from "node:net";
import { messageOf } from "@pratique/core";
import { proxyFromVariables } from "@pratique/core/proxy-variables";
import { isLinkLocal, isLoopback, isThisMachine } from "./addresses.js";
import { RegistryError } from "./registry-error.js";

export interface HttpRequest {
  url: URL;
  method?: "GET" | "HEAD" | "POST";
  accept?: string;
  /** Like `form`, it is sent to the origin of `url` alone, wherever a redirect leads. */
  authorization?: string;
  form?: URLSearchParams;
  maxBytes: number;
  /** Whether plain HTTP may be used beyond loopback. */
  insecure: boolean;
  signal: AbortSignal;
}

export interface HttpResponse {
  /** After any redirects. */
  url: URL;
  status: number;
  headers: IncomingHttpHeaders;
  /** Empty unless the status is 200. */
  body: Buffer;
}

const MAX_REDIRECTS = 5;
const REDIRECTS = [301, 302, 303, 307, 308];

export async function send(request: HttpRequest): Promise<HttpResponse> {
  let { url } = request;
  for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
    const isHome = url.origin === request.url.origin;
    const response = await sendOnce(
      isHome ? { ...request, url } : { ...request, url, authorization: undefined, form: undefined },
    );
    const { location } = response.headers;
    if (!REDIRECTS.includes(response.status) || location === undefined) return response;
    url = onwardUrl(location, url, request.insecure);
  }
  throw new RegistryError("unavailable", `${request.url.host} redirected more than ${MAX_REDIRECTS} times`);
}

/** Checks an address that a server gave: a redirect, a token service or the next page. */
export function onwardUrl(location: string, from: URL, insecure: boolean): URL {
  const refused = (what: string): RegistryError => new RegistryError("unavailable", `${from.host} pointed to ${what}`);
  if (!URL.canParse(location, from.href)) throw refused("a malformed URL");
  const url = new URL(location, from);
  const { hostname, protocol } = url;
  if (isThisMachine(hostname) && !isThisMachine(from.hostname)) throw refused(`${url.host}, which is on this machine`);
  if (protocol === "https:" || (protocol === "http:" && (insecure || isLoopback(hostname)))) return url;
  throw refused(`${protocol}//${url.host}, which is not HTTPS`);
}

async function sendOnce(request: HttpRequest): Promise<HttpResponse> {
  const { url, maxBytes, signal } = request;
  try {
    const response = await open(request);
    const status = response.statusCode ?? 0;
    const chunks: Buffer[] = [];
    let size = 0;
    for await (const chunk of response as AsyncIterable<Buffer>) {
      size += chunk.length;
      if (size > maxBytes && status !== 200) break;
      if (size > maxBytes)
        throw new RegistryError("invalid", `${url.host} sent more than the ${maxBytes} bytes allowed`);
      if (status === 200) chunks.push(chunk);
    }
    return { url, status, headers: response.headers, body: Buffer.concat(chunks) };
  } catch (error) {
    signal.throwIfAborted();
    if (error instanceof RegistryError) throw error;
    const { code } = error as NodeJS.ErrnoException;
    const cause = code === "EPROTO" ? "it does not speak HTTPS" : messageOf(error) || code;
    throw new RegistryError("unavailable", `${url.host} cannot be reached: ${cause}`, { cause: error });
  }
}

async function open(request: HttpRequest): Promise<IncomingMessage> {
  const { url, method, accept, authorization, form, signal } = request;
  if (isLinkLocal(url.hostname)) throw new Error("link-local addresses are refused");
  const headers = {
    "user-agent": "pratique",
    ...(accept && { accept }),
    ...(authorization && { authorization }),
    ...(form && { "content-type": "application/x-www-form-urlencoded" }),
  };
  const options = { method, headers, signal, lookup: guardedLookup, agent: await proxyFor(url) };
  return new Promise((resolve, reject) => {
    const outgoing = (url.protocol === "https:" ? httpsRequest : httpRequest)(url, options, resolve);
    outgoing.on("error", (error: NodeJS.ErrnoException) => {
      // A server may close an idle connection just as it is taken up again.
      if (outgoing.reusedSocket && error.code === "ECONNRESET" && !signal.aborted && isWaiting) resolve(open(request));
      else reject(error);
    });
    let isWaiting = true;
    outgoing.once("response", () => (isWaiting = false)).end(form?.toString());
  });
}

async function proxyFor(url: URL): Promise<Agent | undefined> {
  const proxy = url.protocol === "https:" && proxyFromVariables(url, process.env);
  if (!proxy) return undefined;
  const { HttpsProxyAgent } = await import("https-proxy-agent");
  return new HttpsProxyAgent(proxy);
}

const guardedLookup: LookupFunction = (host, options, done) => {
  lookup(host, options, (error, found, family) => {
    const addresses = error ? [] : typeof found === "string" ? [found] : found.map(({ address }) => address);
    done(addresses.some(isLinkLocal) ? new Error("link-local addresses are refused") : error, found, family);
  });
};
