import { expect, test } from "vitest";
import { answer } from "../evaluation.fixture.js";

// Each answer and cost was compared with kube-apiserver 1.34.3.
test.each([
  ["url('a')", '! URL parse error during conversion from string: parse "a": invalid URI for request', 1],
  ["url('')", '! URL parse error during conversion from string: parse "": empty url', 0],
  ["url('*').getEscapedPath()", '"*"', 2],
  ["url('//a/b').getHost()", '"a"', 2],
  ["url('///a').getEscapedPath()", '"///a"', 2],
  ["url('mailto:a@b').getScheme()", '"mailto"', 2],
  ["url('HTTP://A:80/a b?x=1&x=2&y&z=%zz&a;b&+=%41#f').getQuery()", '{" ":["A"], "x":["1", "2"], "y":[""]}', 6],
  ["url('http://a/a b/%2f/é').getEscapedPath()", '"/a%20b///%C3%A9"', 3],
  ["url('http://a/%2f[]!').getEscapedPath()", '"/%2f[]!"', 3],
  [
    "url('http://a/%zz')",
    '! URL parse error during conversion from string: parse "http://a/%zz": invalid URL escape "%zz"',
    2,
  ],
  [
    "url('http://a b/')",
    '! URL parse error during conversion from string: parse "http://a b/": invalid character " " in host name',
    2,
  ],
  [
    "url('http://a:x/')",
    '! URL parse error during conversion from string: parse "http://a:x/": invalid port ":x" after host',
    2,
  ],
  ["url('http://[::1]:80/').getHostname()", '"::1"', 3],
  [
    "url('http://[::1/')",
    "! URL parse error during conversion from string: parse \"http://[::1/\": missing ']' in host",
    2,
  ],
  ["url('http://[::1%25en0]/').getHost()", '"[::1%en0]"', 3],
  [
    "url('http://[abc]/').getHostname()",
    '! URL parse error during conversion from string: parse "http://[abc]/": invalid host: ParseAddr("abc"): unable to parse IP',
    3,
  ],
  [
    "url('http://[1.2.3.4]/').getHostname()",
    '! URL parse error during conversion from string: parse "http://[1.2.3.4]/": invalid IP-literal',
    3,
  ],
  [
    "url('http://a[b]/').getHostname()",
    '! URL parse error during conversion from string: parse "http://a[b]/": invalid host: ParseAddr("b"): unable to parse IP',
    3,
  ],
  ["url('http://a:1:2/').getHostname()", '"a:1"', 3],
  ["url('http://a:/').getPort()", '""', 2],
  ["url('http://u:p@a/').getHost()", '"a"', 3],
  [
    "url('http://u p@a/')",
    '! URL parse error during conversion from string: parse "http://u p@a/": net/url: invalid userinfo',
    2,
  ],
  [
    "url('http://%41/')",
    '! URL parse error during conversion from string: parse "http://%41/": invalid URL escape "%41"',
    2,
  ],
  ["url('http://é/').getHost()", '"é"', 2],
  [
    "url('http://a#f')",
    '! URL parse error during conversion from string: parse "http://a#f": invalid character "#" in host name',
    1,
  ],
  [
    "url('http://a/#%zz')",
    '! URL parse error during conversion from string: parse "http://a/#%zz": invalid URL escape "%zz"',
    2,
  ],
  [
    "url('http://a/?#%zz')",
    '! URL parse error during conversion from string: parse "http://a/?#%zz": invalid URL escape "%zz"',
    2,
  ],
  ["url('http://a/b#c').getEscapedPath()", '"/b"', 3],
  ["url('http://').getHost()", '""', 2],
  ["url(':a')", '! URL parse error during conversion from string: parse ":a": missing protocol scheme', 1],
  ["url('1a://b')", '! URL parse error during conversion from string: parse "1a://b": invalid URI for request', 1],
  [
    "url('http://a/\\t')",
    '! URL parse error during conversion from string: parse "http://a/\\t": net/url: invalid control character in URL',
    1,
  ],
  ["url('http://a') == url('HTTP://a')", "true", 3],
  ["url('http://a?') == url('http://a')", "false", 3],
  ["isURL('http://a<>\"')", "true", 1],
  ["isURL('a:b')", "true", 1],
  ["isURL('example.com:80/x')", "true", 1],
])("%s", (source, ...expected) => {
  expect(answer(source)).toEqual(expected);
});
