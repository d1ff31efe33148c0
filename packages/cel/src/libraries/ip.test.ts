import { expect, test } from "vitest";
import { answer } from "../evaluation.fixture.js";

// Each answer and cost was compared with kube-apiserver 1.34.3.
test.each([
  [
    "ip('1.2.3')",
    '! IP Address "1.2.3" parse error during conversion from string: ParseAddr("1.2.3"): IPv4 address too short',
    1,
  ],
  [
    "ip('1.2.3.4%a')",
    '! IP Address "1.2.3.4%a" parse error during conversion from string: ParseAddr("1.2.3.4%a"): unexpected character (at "%a")',
    1,
  ],
  ["ip('::1%a')", '! IP address "::1%a" with zone value is not allowed', 1],
  ["ip('::ffff:1.2.3.4')", '! IPv4-mapped IPv6 address "::ffff:1.2.3.4" is not allowed', 2],
  [
    "ip('1:2:3:4:5:6:7:8:9')",
    '! IP Address "1:2:3:4:5:6:7:8:9" parse error during conversion from string: ParseAddr("1:2:3:4:5:6:7:8:9"): trailing garbage after address (at "9")',
    2,
  ],
  [
    "ip(':1')",
    '! IP Address ":1" parse error during conversion from string: ParseAddr(":1"): each colon-separated field must have at least one digit (at ":1")',
    1,
  ],
  [
    "ip('1:')",
    '! IP Address "1:" parse error during conversion from string: ParseAddr("1:"): colon must be followed by more characters (at ":")',
    1,
  ],
  [
    "ip('1.2.3.')",
    '! IP Address "1.2.3." parse error during conversion from string: ParseAddr("1.2.3."): IPv4 field must have at least one digit (at ".")',
    1,
  ],
  [
    "ip('::00001')",
    '! IP Address "::00001" parse error during conversion from string: ParseAddr("::00001"): each group must have 4 or less digits (at "00001")',
    1,
  ],
  [
    "ip('1:1.2.3.4')",
    '! IP Address "1:1.2.3.4" parse error during conversion from string: ParseAddr("1:1.2.3.4"): embedded IPv4 address must replace the final 2 fields of the address (at "1.2.3.4")',
    1,
  ],
  [
    "ip('::1.2.3')",
    '! IP Address "::1.2.3" parse error during conversion from string: ParseAddr("::1.2.3"): IPv4 address too short',
    1,
  ],
  [
    "ip('1.2.3.0000')",
    '! IP Address "1.2.3.0000" parse error during conversion from string: ParseAddr("1.2.3.0000"): IPv4 field has octet with leading zero',
    1,
  ],
  ["ip('')", '! IP Address "" parse error during conversion from string: ParseAddr(""): unable to parse IP', 0],
  ["ip.isCanonical('::A')", "false", 1],
  ["ip('ff12::1').isLinkLocalMulticast()", "true", 2],
  ["ip('255.255.255.255').isGlobalUnicast()", "false", 3],
  ["ip('10.0.0.1').isGlobalUnicast()", "true", 2],
  ["ip('::1') != ip('::2')", "true", 4],
  ["ip('::1') == ip('::2')", "false", 3],
  [
    "cidr('1.2.3.4')",
    "! network address parse error during conversion from string: network address parse error during conversion from string: netip.ParsePrefix(\"1.2.3.4\"): no '/'",
    1,
  ],
  [
    "cidr('1.2.3.4/33')",
    '! network address parse error during conversion from string: network address parse error during conversion from string: netip.ParsePrefix("1.2.3.4/33"): prefix length out of range',
    1,
  ],
  [
    "cidr('1.2.3.4/+8')",
    '! network address parse error during conversion from string: network address parse error during conversion from string: netip.ParsePrefix("1.2.3.4/+8"): bad bits after slash: "+8"',
    1,
  ],
  [
    "cidr('1.2.3/8')",
    '! network address parse error during conversion from string: network address parse error during conversion from string: netip.ParsePrefix("1.2.3/8"): ParseAddr("1.2.3"): IPv4 address too short',
    1,
  ],
  [
    "cidr('::ffff:1.2.3.4/100')",
    '! network address parse error during conversion from string: IPv4-mapped IPv6 address "::ffff:1.2.3.4/100" is not allowed',
    2,
  ],
  ["string(cidr('1.2.3.4/8'))", '"1.2.3.4/8"', 2],
  ["string(cidr('1.2.3.4/8').ip())", '"1.2.3.4"', 3],
  ["cidr('::/0').containsIP('1.2.3.4')", "false", 2],
  ["cidr('::/128').containsIP('x')", "! no such overload", 6],
  [
    "cidr('::/64').containsCIDR('x')",
    "! network address parse error during conversion from string: network address parse error during conversion from string: netip.ParsePrefix(\"x\"): no '/'",
    6,
  ],
  ["cidr('::/64').containsCIDR(dyn('::/65'))", "true", 5],
  ["cidr('::/64').containsIP(ip('::1'))", "true", 4],
  ["isCIDR('1.2.3.4/8')", "true", 1],
])("%s", (source, ...expected) => {
  expect(answer(source)).toEqual(expected);
});
