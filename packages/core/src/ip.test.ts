import { isIP } from "node:net";
import fc from "fast-check";
import { expect, test } from "vitest";
import { Cidr, IpAddress } from "./ip.js";

test.each([
  ["10.0.0.1", "10.0.0.1"],
  ["2001:DB8:0:0:1:0:0:1", "2001:db8::1:0:0:1"],
  ["0:0:0:0:0:0:0:0", "::"],
  ["1::", "1::"],
  ["1:0:2:3:4:5:6:7", "1:0:2:3:4:5:6:7"],
  ["::ffff:a00:1", "::ffff:10.0.0.1"],
  ["::1.2.3.4", "::102:304"],
  ["fe80::1%eth0", "fe80::1%eth0"],
])("%s is canonically %s", (text, canonical) => {
  expect(String(IpAddress.parse(text))).toBe(canonical);
});

test.each([
  ["", "unable to parse IP"],
  ["1.2.3", "too short"],
  ["1.2.3.4.5", "too long"],
  ["01.2.3.4", "leading zero"],
  ["1.2.3.256", ">255"],
  ["1..2.3", "at least one digit"],
  ["1.2.3.4 ", "unexpected character"],
  ["1::2::3", "multiple ::"],
  ["1:2:3", "too short"],
  ["12345::", "4 or less"],
  ["1:2:3:4::5:6:7:8", "must expand"],
])("refuses %j", (text, reason) => {
  expect(() => IpAddress.parse(text)).toThrow(reason);
  expect(IpAddress.tryParse(text)).toBeUndefined();
});

test("accepts the addresses that Node accepts", () => {
  const piece = fc.constantFrom("0", "1", "ffff", "255", "1.2.3.4", ":", ":", "::", ".", "1:2:3:");
  const text = fc.array(piece, { maxLength: 7 }).map((pieces) => pieces.join(""));
  fc.assert(
    fc.property(text, (address) => (IpAddress.tryParse(address)?.family ?? 0) === isIP(address)),
    { seed: 1, numRuns: 3000 },
  );
});

test("a range contains addresses and narrower ranges of its own family", () => {
  const range = Cidr.parse("10.1.2.3/16");
  expect(String(range.masked())).toBe("10.1.0.0/16");
  expect(["10.1.255.255", "10.2.0.0", "::ffff:10.1.0.1"].map((ip) => range.contains(IpAddress.parse(ip)))).toEqual([
    true,
    false,
    false,
  ]);
  expect(range.contains(IpAddress.parse("::ffff:10.1.0.1").unmapped())).toBe(true);
  expect(["10.1.4.0/24", "10.1.0.0/15"].map((text) => range.containsCidr(Cidr.parse(text)))).toEqual([true, false]);
});

test.each(["10.0.0.0", "10.0.0.0/33", "10.0.0.0/08", "10.0.0.0/", "fe80::%eth0/64"])("refuses the range %s", (text) => {
  expect(Cidr.tryParse(text)).toBeUndefined();
});
