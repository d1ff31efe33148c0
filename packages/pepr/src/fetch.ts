import { messageOf } from "@pratique/core";

export interface FetchResponse<T> {
  /** Parsed if the reply is JSON, and text otherwise. Undefined after a network error. */
  data: T;
  ok: boolean;
  status: number;
  statusText: string;
  headers: Headers;
  /** The network error. */
  e?: unknown;
}

/** Never rejects: a network error gives `ok: false` and the status 400. */
export async function fetch<T>(url: string | URL, init?: RequestInit): Promise<FetchResponse<T>> {
  try {
    const reply = await globalThis.fetch(url, init);
    const { ok, status, statusText, headers } = reply;
    const text = await reply.text();
    const isJson = text !== "" && /[/+]json\b/i.test(headers.get("content-type") ?? "");
    return { data: (isJson ? JSON.parse(text) : text) as T, ok, status, statusText, headers };
  } catch (e) {
    return { data: undefined as T, ok: false, status: 400, statusText: messageOf(e), headers: new Headers(), e };
  }
}
