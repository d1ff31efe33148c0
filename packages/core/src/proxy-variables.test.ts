import { expect, test } from "vitest";
import { proxyFromVariables } from "./proxy-variables.js";

test.for([
  ["https://api.example.com", "", true],
  ["https://api.example.com", "*", false],
  ["https://api.example.com", "other.test, Example.com", false],
  ["https://api.example.com", "ample.com", true],
  ["https://api.example.com", "*.example.com", false],
  ["https://example.com", ".example.com", true],
  ["https://example.com:6443", "example.com:6443", false],
  ["https://example.com:6443", "example.com:443", true],
  ["https://192.0.2.9", "192.0.2.0/24", false],
  ["https://192.0.2.9", "192.0.2.0/29,192.0.2.0/99,2.9", true],
  ["https://[2001:db8::1]:6443", "2001:db8::/32", false],
  ["https://[2001:db8::1]:6443", "[2001:db8::1]:6443", false],
  ["https://[2001:db8::1]", "2001:db8:0:0::1", false],
  ["https://192.0.2.9", "::/0,192.0.2.8", true],
  ["https://[::ffff:127.0.0.1]", "", false],
  ["https://[::1]", "", false],
  ["https://127.0.0.2", "", false],
  ["https://localhost", "", false],
  ["http://example.com", "", false],
])("%s, with NO_PROXY=%s, goes through HTTPS_PROXY: %s", ([server, exempt, isProxied]) => {
  const env = { HTTPS_PROXY: "", https_proxy: "proxy:3128", NO_PROXY: exempt };
  expect(proxyFromVariables(new URL(server), env)).toBe(isProxied ? "http://proxy:3128" : undefined);
});
