import { widget } from "../../../packages/cel-policy/src/policies.fixture.js";

/** The object that generated expressions read. */
export const sample = (name) =>
  widget(name, {
    free: {
      n: 7,
      negative: -3,
      big: 9223372036854775807n,
      half: 0.5,
      yes: true,
      text: "Héllo, wörld",
      empty: "",
      numbers: [3, 1, 2, 1],
      words: ["b", "a", "c"],
      mixed: [1, "a", 2.5],
      none: [],
      one: { key: "value" },
      nested: { list: [{ name: "x", port: 80 }, { name: "y" }] },
    },
  });

const words = (text) => text.split(" ");
const texts = (...all) => all.map((text) => JSON.stringify(text));
const calls = (form, names) => words(names).map((name) => form.replace("@", name));
const ORDER = "< <= > >= == !=";

/** For each type, the expressions with no parts. */
const LEAVES = {
  bool: ["true", "false", "has(object.spec.free.n)", "has(object.spec.free.gone)", "request.dryRun"],
  int: words("0 1 2 3 -1 7 10 255 0x10 -9223372036854775808 9223372036854775807 9007199254740993 4294967296"),
  uint: words("0u 1u 2u 255u 18446744073709551615u 9223372036854775808u"),
  double: words("0.0 -0.0 1.0 0.5 -2.5 0.1 3.14159 1e21 1e-7 1e6 123456.789 9.223372036854775807e18 1.7e308"),
  string: [
    ...texts(
      "",
      "a",
      "abc",
      "a,b,,c",
      " pad\t",
      "AbÇ",
      "héé😀x",
      "aaa",
      ",",
      "42",
      "-7",
      "1.5",
      "1e3",
      "true",
      "a\nb",
      "a-b.c",
    ),
    ...words("request.name request.userInfo.username request.operation namespaceObject.metadata.name"),
  ],
  bytes: ["b''", "b'abc'", "b'\\xff\\x00'", "b'é'"],
  ints: ["[1]", "[1, 2, 3]", "[3, 1, 3]", "[1].filter(x, false)", "[9223372036854775807, 1]"],
  strings: ["['a']", "['b', 'a', 'b']", "['', 'é']", "request.userInfo.groups"],
  map: ["{'a': 1}", "{'a': 1, 'abc': 2}", "{?'a': optional.of(0)}"],
  optional: ["optional.of(1)", "optional.ofNonZeroValue(0)"],
  duration: calls("duration('@')", "0s 1h30m -1.5s 100ms 1ns 2562047h"),
  timestamp: calls(
    "timestamp('@')",
    "2024-02-29T23:59:59.5Z 1970-01-01T00:00:00Z 0001-01-01T00:00:00Z 9999-12-31T23:59:59Z 2025-03-30T03:30:00+02:00",
  ),
  dyn: calls(
    "object.spec.free.@",
    "n negative big half yes text empty numbers words mixed none one gone nested.list[0].port nested.list[1].port",
  ),
  pattern: texts("^a", "a*", "[a-c]+", "\\d+", "(?i)A", "^$", "\\pL", "a|b", ".", "\\b"),
  zone: texts("UTC", "+05:30", "-08:00", "Europe/Berlin", "America/New_York", "Nowhere"),
  amount: texts(
    "1",
    "500m",
    "1.5Gi",
    "2Ki",
    "1e3",
    "-100M",
    "0.1",
    "1000m",
    "8Ei",
    "1n",
    "12x",
    "+.5",
    "1E",
    "9223372036854775808",
  ),
  address: texts(
    "10.0.0.1",
    "127.0.0.1",
    "::1",
    "2001:db8::A",
    "fe80::1",
    "224.0.0.1",
    "0.0.0.0",
    "::ffff:1.2.3.4",
    "01.2.3.4",
    "fe80::1%eth0",
  ),
  range: texts("10.0.0.0/8", "10.0.0.1/24", "0.0.0.0/0", "::/0", "2001:db8::/32", "10.0.0.0/33", "10.0.0.1"),
  link: texts(
    "https://u:p@example.com:8443/a%20b/c d?x=1&x=2#f",
    "/path?k",
    "https://[::1]:80",
    "a/b",
    "mailto:a@b",
    "http://a b",
    "//x/y",
  ),
  release: texts("1.2.3", "1.2.3-rc.1+b7", "1.2.3-rc.10", "v1.2", "01.2.3", "2.0.0", "1"),
  format: calls(
    "format.@()",
    "dns1123Label dns1123Subdomain dns1035Label qualifiedName labelValue uri uuid byte date dns1123LabelPrefix",
  ),
};

/** For each type, forms in which `<type>` stands for a smaller expression. */
const FORMS = {
  bool: [
    ...["!(<bool>)", "(<bool> && <bool>)", "(<bool> || <bool>)", "(<dyn> || <bool>)"],
    ...words("int uint double string bytes duration timestamp dyn").flatMap((type) =>
      calls(`(<${type}> @ <${type}>)`, ORDER),
    ),
    ...[
      "(<int> < <double>)",
      "(<uint> >= <int>)",
      "(<double> > <uint>)",
      "(<dyn> == <int>)",
      "(<dyn> == <double>)",
      "(<dyn> == null)",
    ],
    ...["(<ints> == <ints>)", "(<map> == <map>)", "(<optional> == <optional>)", "(type(<dyn>) == type(<dyn>))"],
    ...[
      "(<int> in <ints>)",
      "(<string> in <map>)",
      "(<dyn> in <dyn>)",
      "(<string> in <strings>)",
      "has(<map>.a)",
      "has(<dyn>.key)",
    ],
    ...calls("<string>.@(<string>)", "contains startsWith endsWith"),
    ...calls("<ints>.@(x, x > <int>)", "all exists exists_one"),
    ...calls("<ints>.@(i, x, 6 / i > x || <bool>)", "all exists existsOne"),
    ...calls("sets.@(<ints>, <ints>)", "contains equivalent intersects"),
    ...[
      "<string>.matches(<pattern>)",
      "<dyn>.matches(<pattern>)",
      "<dyn>.all(x, x != <dyn>)",
      "<strings>.isSorted()",
      "<dyn>.isSorted()",
    ],
    ...[
      "<optional>.hasValue()",
      "bool(<string>)",
      "isQuantity(<amount>)",
      "isIP(<address>)",
      "isCIDR(<range>)",
      "isURL(<link>)",
    ],
    ...[
      "quantity(<amount>).isInteger()",
      "<quantity>.isLessThan(<quantity>)",
      "(<quantity> == <quantity>)",
      "ip.isCanonical(<address>)",
    ],
    ...calls("ip(<address>).@()", "isLoopback isUnspecified isGlobalUnicast isLinkLocalUnicast isLinkLocalMulticast"),
    ...[
      "cidr(<range>).containsIP(<address>)",
      "cidr(<range>).containsCIDR(<range>)",
      "isSemver(<release>)",
      "isSemver(<release>, true)",
    ],
    "<format>.validate(<string>).hasValue()",
  ],
  int: [
    ...calls("(<int> @ <int>)", "+ - * / %"),
    ...calls("int(<@>)", "uint double string dyn timestamp duration"),
    ...calls("size(<@>)", "string bytes ints map dyn"),
    ...calls("<ints>.@()", "sum min max"),
    ...calls("<string>.@(<string>)", "indexOf lastIndexOf"),
    ...calls("<string>.@(<string>, <int>)", "indexOf lastIndexOf"),
    ...calls(
      "<timestamp>.@(<zone>)",
      "getFullYear getMonth getDate getDayOfMonth getDayOfWeek getDayOfYear getHours getMinutes",
    ),
    ...calls("<duration>.@()", "getHours getMinutes getSeconds getMilliseconds"),
    ...[
      "-(<int>)",
      "<ints>[<int>]",
      "<map>[<string>]",
      "<ints>.indexOf(<int>)",
      "<optional>.value()",
      "<optional>.orValue(<int>)",
    ],
    ...[
      "<timestamp>.getMilliseconds()",
      "<quantity>.asInteger()",
      "sign(<quantity>)",
      "<quantity>.compareTo(<quantity>)",
    ],
    ...[
      "ip(<address>).family()",
      "cidr(<range>).prefixLength()",
      "semver(<release>, true).compareTo(semver(<release>))",
    ],
    ...["size(url(<link>).getQuery())", "(<int> + <dyn>)"],
  ],
  uint: [...calls("(<uint> @ <uint>)", "+ - * / %"), ...calls("uint(<@>)", "int double string dyn")],
  double: [
    ...calls("(<double> @ <double>)", "+ - * /"),
    ...calls("double(<@>)", "int uint string dyn"),
    "-(<double>)",
    "<quantity>.asApproximateFloat()",
  ],
  string: [
    ...calls("string(<@>)", "int uint double bytes bool duration timestamp dyn"),
    ...calls("<string>.@()", "lowerAscii upperAscii trim"),
    ...calls("url(<link>).@()", "getScheme getHost getHostname getPort getEscapedPath"),
    ...calls("'@'.format([<int>])", "%d %x %o %b %s"),
    ...calls("'@'.format([<double>])", "%f %.2f %e %s"),
    ...calls("'%s'.format([<@>])", "dyn ints strings map duration timestamp bytes uint"),
    ...[
      "(<string> + <string>)",
      "<string>.charAt(<int>)",
      "<string>.substring(<int>)",
      "<string>.substring(<int>, <int>)",
    ],
    ...[
      "<string>.replace(<string>, <string>)",
      "<string>.replace(<string>, <string>, <int>)",
      "strings.quote(<string>)",
    ],
    ...[
      "<strings>.join()",
      "<strings>.join(<string>)",
      "<strings>.max()",
      "<string>.find(<pattern>)",
      "<dyn>.lowerAscii()",
    ],
    ...["string(ip(<address>))", "string(cidr(<range>).masked())", "'%X'.format([<string>])", "'%d'.format([<dyn>])"],
  ],
  bytes: ["bytes(<string>)", "(<bytes> + <bytes>)"],
  ints: [
    ...[
      "[<int>, <int>]",
      "(<ints> + <ints>)",
      "<ints>.map(x, x * <int>)",
      "<ints>.filter(x, x != <int>)",
      "[?<optional>, <int>]",
    ],
    ...[
      "<ints>.map(x, x > 1, x - <int>)",
      "<strings>.map(x, size(x))",
      "<ints>.transformList(i, x, i + x)",
      "<dyn>.map(x, int(x))",
    ],
  ],
  strings: [
    ...[
      "[<string>, <string>]",
      "<string>.split(<string>)",
      "<string>.split(<string>, <int>)",
      "<string>.findAll(<pattern>)",
    ],
    ...["<string>.findAll(<pattern>, <int>)", "<format>.validate(<string>).orValue([])"],
  ],
  map: [
    "{<string>: <int>}",
    "{'a': <int>, ?'b': <optional>}",
    "{'k': <int>}.transformMap(k, v, v + <int>)",
    "<strings>.transformMapEntry(i, x, {x: i})",
  ],
  optional: [
    ...[
      "optional.of(<int>)",
      "optional.ofNonZeroValue(<int>)",
      "<ints>[?<int>]",
      "<map>[?<string>]",
      "<map>.?a",
      "<ints>.first()",
    ],
    ...["<optional>.or(<optional>)", "<optional>.optMap(x, x + <int>)", "<optional>.optFlatMap(x, <ints>[?x])"],
  ],
  duration: [
    "(<duration> + <duration>)",
    "(<duration> - <duration>)",
    "(<timestamp> - <timestamp>)",
    "duration(string(<int>) + 'ms')",
  ],
  timestamp: [
    "(<timestamp> + <duration>)",
    "(<timestamp> - <duration>)",
    "timestamp(<int>)",
    "timestamp(string(<timestamp>))",
  ],
  quantity: ["quantity(<amount>)", "quantity(<amount>).add(quantity(<amount>))", "quantity(<amount>).sub(<int>)"],
  dyn: [
    ...calls("dyn(<@>)", "int uint double string bool ints bytes duration"),
    ...calls("dyn(<dyn> @ <dyn>)", "+ - * / %"),
    ...[
      "dyn(-<dyn>)",
      "<dyn>[<dyn>]",
      "<dyn>.?key.orValue(<dyn>)",
      "<dyn>[?<int>].orValue(<dyn>)",
      "dyn(<dyn>.sum())",
      "dyn(<dyn>.min())",
    ],
  ],
};

/** How a value of each type becomes a message. */
const SHOWN = {
  ...Object.fromEntries(words("bool int uint double duration timestamp").map((type) => [type, "string(@)"])),
  ...Object.fromEntries(words("ints strings map dyn").map((type) => [type, "'%s'.format([@])"])),
  string: "@",
  bytes: "'%x'.format([@])",
  optional: "'%s'.format([[?@]])",
};

/** An expression of type string. A few have a part of the wrong type, so that the checkers are compared too. */
export function randomExpression({ pick, chance }) {
  function expression(wanted, depth) {
    const type = chance(1) ? pick(Object.keys(SHOWN)) : wanted;
    if (LEAVES[type] && (!FORMS[type] || depth <= 0 || chance(15))) return pick(LEAVES[type]);
    const form = depth > 0 && chance(4) ? `(<bool> ? <${type}> : <${type}>)` : pick(FORMS[type]);
    return form.replace(/<(\w+)>/g, (_, part) => expression(part, depth - 1));
  }
  const type = pick([...Object.keys(SHOWN), ...words("bool bool bool int int string string")]);
  return `strings.quote(${SHOWN[type].replace("@", () => expression(type, pick([1, 1, 2, 2, 3])))})`;
}
