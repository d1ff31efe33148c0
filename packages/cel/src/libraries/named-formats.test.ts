import { expect, test } from "vitest";
import { answer } from "../evaluation.fixture.js";

// Each answer and cost was compared with kube-apiserver 1.34.3.
test.each([
  ["format.dns1123Label().validate('a.b').value()", '["must not contain dots"]', 10],
  [
    "format.dns1123Label().validate('A').value()",
    "[\"a lowercase RFC 1123 label must consist of lower case alphanumeric characters or '-', and must start and end with an alphanumeric character (e.g. 'my-name',  or '123-abc', regex used for validation is '[a-z0-9]([-a-z0-9]*[a-z0-9])?')\"]",
    10,
  ],
  [
    "format.dns1123Subdomain().validate('').value()",
    "[\"a lowercase RFC 1123 subdomain must consist of lower case alphanumeric characters, '-' or '.', and must start and end with an alphanumeric character (e.g. 'example.com', regex used for validation is '[a-z0-9]([-a-z0-9]*[a-z0-9])?(\\\\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*')\"]",
    17,
  ],
  [
    "format.dns1035Label().validate('1').value()",
    "[\"a DNS-1035 label must consist of lower case alphanumeric characters or '-', start with an alphabetic character, and end with an alphanumeric character (e.g. 'my-name',  or 'abc-123', regex used for validation is '[a-z]([-a-z0-9]*[a-z0-9])?')\"]",
    10,
  ],
  ["format.dns1123LabelPrefix().validate('A-').hasValue()", "false", 10],
  [
    "format.qualifiedName().validate('/').value()",
    "[\"prefix part must be non-empty\", \"name part must be non-empty\", \"name part must consist of alphanumeric characters, '-', '_' or '.', and must start and end with an alphanumeric character (e.g. 'MyName',  or 'my.name',  or '123-abc', regex used for validation is '([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9]')\"]",
    17,
  ],
  [
    "format.qualifiedName().validate('a/b/c').value()",
    "[\"a qualified name must consist of alphanumeric characters, '-', '_' or '.', and must start and end with an alphanumeric character (e.g. 'MyName',  or 'my.name',  or '123-abc', regex used for validation is '([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9]') with an optional DNS subdomain prefix and '/' (e.g. 'example.com/MyName')\"]",
    17,
  ],
  [
    "format.qualifiedName().validate('A/b').value()",
    "[\"prefix part a lowercase RFC 1123 subdomain must consist of lower case alphanumeric characters, '-' or '.', and must start and end with an alphanumeric character (e.g. 'example.com', regex used for validation is '[a-z0-9]([-a-z0-9]*[a-z0-9])?(\\\\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*')\"]",
    17,
  ],
  [
    "format.labelValue().validate('-').value()",
    "[\"a valid label must be an empty string or consist of alphanumeric characters, '-', '_' or '.', and must start and end with an alphanumeric character (e.g. 'MyValue',  or 'my_value',  or '12345', regex used for validation is '(([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9])?')\"]",
    12,
  ],
  ["format.uri().validate('a').value()", '["parse \\"a\\": invalid URI for request"]', 278],
  ["format.uuid().validate('123e4567e89b12d3a456426614174000').hasValue()", "false", 74],
  ["format.uuid().validate('x').value()", '["does not match the UUID format"]', 20],
  ["format.byte().validate('').hasValue()", "true", 23],
  ["format.byte().validate('a-_a').hasValue()", "true", 23],
  ["format.byte().validate('YQ==').hasValue()", "false", 23],
  ["format.byte().validate('YQ').hasValue()", "true", 23],
  ["format.date().validate('2020-02-30').hasValue()", "true", 38],
  ["format.datetime().validate('2020-01-01t00:00:00z').hasValue()", "false", 56],
  ["format.datetime().validate('2020-01-01T00:00:00').hasValue()", "true", 38],
  ["format.datetime().validate('2020-01-01T00:00:00x1+99:99').hasValue()", "false", 56],
  ["format.named('x').hasValue()", "false", 2],
  ["format.named('uuid').value() == format.uuid()", "true", 4],
  ["format.named('uuid').optMap(f, f.validate('a')).hasValue()", "true", 25],
  ["format.named('uuid') == optional.of(format.uuid())", "true", 4],
])("%s", (source, ...expected) => {
  expect(answer(source)).toEqual(expected);
});
