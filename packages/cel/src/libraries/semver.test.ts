import { expect, test } from "vitest";
import { answer } from "../evaluation.fixture.js";

// Each answer and cost was compared with kube-apiserver 1.34.3.
test.each([
  ["semver('1')", "! No Major.Minor.Patch elements found", 1],
  ["semver('')", "! Version string empty", 0],
  ["semver('v1.0.0')", '! Invalid character(s) found in major number "v1"', 1],
  ["semver('01.0.0')", '! Major number must not contain leading zeroes "01"', 1],
  ["semver('1..0')", '! strconv.ParseUint: parsing "": invalid syntax', 1],
  ["semver('1.0.0.0')", '! Invalid character(s) found in patch number "0.0"', 1],
  ["semver('1.0.0-')", "! Prerelease is empty", 1],
  ["semver('1.0.0-01')", '! Numeric PreRelease version must not contain leading zeroes "01"', 1],
  ["semver('1.0.0-a_')", '! Invalid character(s) found in prerelease "a_"', 1],
  ["semver('1.0.0+')", "! Build meta data is empty", 1],
  ["semver('1.0.0+a+b')", '! Invalid character(s) found in build meta data "a+b"', 1],
  ["semver('18446744073709551615.0.0').major()", "-1", 4],
  ["semver('18446744073709551616.0.0')", '! strconv.ParseUint: parsing "18446744073709551616": value out of range', 3],
  ["semver('v01.002', true).minor()", "2", 2],
  ["semver('1-a', true)", "! short version cannot contain PreRelease/Build meta data", 1],
  ["semver('1.0.00-a', true).patch()", "0", 2],
  ["semver('1.0.-a', true).patch()", "0", 2],
  ["semver('', true)", '! strconv.ParseUint: parsing "": invalid syntax', 0],
  ["semver('ab.0.0', true)", '! Invalid character(s) found in major number "0ab"', 1],
  ["semver('1.0.0-a.1').compareTo(semver('1.0.0-a.b'))", "-1", 3],
  ["semver('1.0.0-a').compareTo(semver('1.0.0'))", "-1", 3],
  ["semver('1.0.0+a') == semver('1.0.0+b')", "true", 3],
])("%s", (source, ...expected) => {
  expect(answer(source)).toEqual(expected);
});
