/** Gives the API server's complaints about a text. None means that it is valid. */
export type Rule = (text: string) => string[];

const LABEL = "[a-z0-9]([-a-z0-9]*[a-z0-9])?";
const NAME = "([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9]";
const ENDS = "and must start and end with an alphanumeric character";
const NAME_CHARACTERS = `consist of alphanumeric characters, '-', '_' or '.', ${ENDS}`;

function matching(pattern: string, demand: string, ...examples: string[]): Rule {
  const regex = new RegExp(`^(?:${pattern})$`);
  const complaint = `${demand} (e.g. ${examples.map((example) => `'${example}', `).join(" or ")}regex used for validation is '${pattern}')`;
  return (text) => (regex.test(text) ? [] : [complaint]);
}

function atMost(bytes: number, rule: Rule): Rule {
  return (text) =>
    Buffer.byteLength(text) > bytes ? [`must be no more than ${bytes} characters`, ...rule(text)] : rule(text);
}

const labelSyntax = matching(
  LABEL,
  `a lowercase RFC 1123 label must consist of lower case alphanumeric characters or '-', ${ENDS}`,
  "my-name",
  "123-abc",
);
const subdomainSyntax = matching(
  `${LABEL}(\\.${LABEL})*`,
  `a lowercase RFC 1123 subdomain must consist of lower case alphanumeric characters, '-' or '.', ${ENDS}`,
  "example.com",
);
const nameSyntax = matching(NAME, `must ${NAME_CHARACTERS}`, "MyName", "my.name", "123-abc");

export const dns1123Subdomain = atMost(253, subdomainSyntax);

export const dns1123Label = atMost(63, (text) =>
  text.includes(".") && subdomainSyntax(text).length === 0 ? ["must not contain dots"] : labelSyntax(text),
);

export const dns1035Label = atMost(
  63,
  matching(
    "[a-z]([-a-z0-9]*[a-z0-9])?",
    "a DNS-1035 label must consist of lower case alphanumeric characters or '-', start with an alphabetic character, and end with an alphanumeric character",
    "my-name",
    "abc-123",
  ),
);

export const labelValue = atMost(
  63,
  matching(`(${NAME})?`, `a valid label must be an empty string or ${NAME_CHARACTERS}`, "MyValue", "my_value", "12345"),
);

export const qualifiedName: Rule = (text) => {
  const [name = "", prefix, ...more] = text.split("/").reverse();
  if (more.length > 0) {
    return nameSyntax("").map(
      (complaint) =>
        `a qualified name ${complaint} with an optional DNS subdomain prefix and '/' (e.g. 'example.com/MyName')`,
    );
  }
  const EMPTY = "must be non-empty";
  const ofPrefix = prefix === undefined ? [] : prefix === "" ? [EMPTY] : dns1123Subdomain(prefix);
  const ofName = name === "" ? [EMPTY, ...nameSyntax(name)] : atMost(63, nameSyntax)(name);
  return [
    ...ofPrefix.map((complaint) => `prefix part ${complaint}`),
    ...ofName.map((complaint) => `name part ${complaint}`),
  ];
};

/** For `generateName`, which may end in a dash. The API server masks the character before the dash too. */
export const asPrefix =
  (rule: Rule): Rule =>
  (text) =>
    rule(text.length > 1 && text.endsWith("-") ? `${text.slice(0, -2)}a` : text);
