import { recordOf } from "@pratique/core";
import type { Credential } from "./credentials.js";
import { type HttpRequest, type HttpResponse, onwardUrl, send } from "./http.js";
import { RegistryError } from "./registry-error.js";

const MAX_TOKEN_BYTES = 256 * 1024;

/** The `Authorization` header that answers a registry's challenge. Undefined if there is none to give. */
export async function authorize(
  refusal: HttpResponse,
  repository: string,
  credential: Credential | undefined,
  { insecure, signal }: Pick<HttpRequest, "insecure" | "signal">,
): Promise<string | undefined> {
  const challenge = refusal.headers["www-authenticate"] ?? "";
  const basic = credential?.basic && `Basic ${credential.basic}`;
  if (credential?.registryToken) return `Bearer ${credential.registryToken}`;
  const bearer = /(?:^|,\s?)bearer\s(.*)/i.exec(challenge)?.[1];
  if (bearer === undefined) return basic;

  const realm = parameterOf(bearer, "realm");
  if (realm === undefined) return undefined;
  const url = onwardUrl(realm, refusal.url, insecure);
  const service = parameterOf(bearer, "service");
  // The scope is ours and not the challenge's, so that a token can only pull this repository.
  const query = { scope: `repository:${repository}:pull`, ...(service && { service }) };
  const request: HttpRequest = { url, maxBytes: MAX_TOKEN_BYTES, insecure, signal };
  if (credential?.identityToken) {
    const grant = { grant_type: "refresh_token", refresh_token: credential.identityToken, client_id: "pratique" };
    return tokenIn(await send({ ...request, method: "POST", form: new URLSearchParams({ ...query, ...grant }) }));
  }
  for (const [name, value] of Object.entries(query)) url.searchParams.set(name, value);
  return tokenIn(await send({ ...request, authorization: basic }));
}

function parameterOf(challenge: string, name: string): string | undefined {
  const match = new RegExp(`(?:^|[\\s,])${name}=(?:"([^"]*)"|([^\\s,]+))`, "i").exec(challenge);
  return match?.[1] ?? match?.[2];
}

function tokenIn({ url, status, body }: HttpResponse): string | undefined {
  if (status === 401 || status === 403) return undefined;
  const failure = new RegistryError("unavailable", `the token service ${url.host} gave no token (status ${status})`);
  let answer: Readonly<Record<string, unknown>>;
  try {
    answer = recordOf(JSON.parse(body.toString()));
  } catch {
    throw failure;
  }
  const token = [answer.token, answer.access_token].find((value) => typeof value === "string" && value !== "");
  if (typeof token !== "string") throw failure;
  return `Bearer ${token}`;
}
