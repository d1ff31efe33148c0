import {
  FieldError,
  type JsonObject,
  labelKeyProblem,
  type LabelSelector,
  labelValueProblem,
  Quantity,
} from "@pratique/core";
import { compileSelector } from "@pratique/matcher";
import { regexProblem } from "../patterns.js";
import { parseTemplate, referencesIn, render } from "../templates.js";
import {
  choice,
  flag,
  type Infer,
  list,
  map,
  nonEmpty,
  type Place,
  refine,
  scalar,
  type Shape,
  struct,
  text,
} from "./shape.js";

const TEMPLATE_FORMS = '{{ .tenant.a.b }}, {{ .namespace.a.b }} or {{ index .namespace.metadata.labels "key" }}';

/** A value that may hold templates. If it does, `check` waits until they are filled in. */
export function templated<T>(shape: Shape<T>, check?: (value: T, place: Place) => void): Shape<T> {
  return refine(shape, (value, place) => {
    if (typeof value !== "string" || place.reading.rendered || !value.includes("{{")) check?.(value, place);
    else if (!parseTemplate(value)) place.error(`"${value}" holds a template that is not ${TEMPLATE_FORMS}`);
  });
}

export type QuantityText = string | number | bigint;

const INT_OR_STRING: JsonObject = {
  anyOf: [{ type: "integer" }, { type: "string" }],
  "x-kubernetes-int-or-string": true,
};

export const quantityText = (description: string): Shape<QuantityText> =>
  scalar({ ...INT_OR_STRING, description }, (value) =>
    ["string", "number", "bigint"].includes(typeof value) ? undefined : 'must be a quantity, such as "500m" or "2Gi"',
  );

export function checkQuantity(value: QuantityText, place: Place): void {
  const quantity = Quantity.tryParse(value);
  if (!quantity) place.error(`"${value}" is not a quantity, such as "500m" or "2Gi"`);
  else if (quantity.sign < 0) place.error("must not be negative");
  else if (typeof value === "number" && !Number.isInteger(value)) {
    place.warn(`a cluster takes a fraction only as a string; write "${value}"`);
  }
}

export const selectorFields = {
  matchLabels: map("Labels that must all be present, with these values.", text("A label's value.")),
  matchExpressions: list(
    "Requirements that must all hold.",
    struct(
      "A requirement on one label.",
      {
        key: text("The label's key."),
        operator: choice("How the label relates to the values.", ["In", "NotIn", "Exists", "DoesNotExist"]),
        values: list("Required for In and NotIn, and empty otherwise.", text("A label's value.")),
      },
      ["key", "operator"],
    ),
  ),
};

export function checkSelector(selector: LabelSelector, place: Place): void {
  try {
    compileSelector(selector);
  } catch (error) {
    if (!(error instanceof FieldError)) throw error;
    place.field(error.field).error(error.reason);
  }
}

export const labelSelector = (description: string): Shape<LabelSelector> =>
  refine(struct(description, selectorFields), checkSelector);

export const labels = (description: string): Shape<Record<string, string>> =>
  refine(map(description, text("A label's value.")), (given, place) => {
    for (const [key, value] of Object.entries(given)) {
      place.item(key).error(labelKeyProblem(key) ?? labelValueProblem(value));
    }
  });

export const annotations = (description: string): Shape<Record<string, string>> =>
  refine(map(description, text("An annotation's value.")), (given, place) => {
    for (const key of Object.keys(given)) place.item(key).error(labelKeyProblem(key.toLowerCase()));
  });

export const matcherFields = {
  exact: nonEmpty(
    list("Values that match as they are: case counts, and * is no wildcard.", templated(text("A value."))),
  ),
  exp: refine(templated(nonEmpty(text("An RE2 expression. It is not anchored."))), (exp, place) => {
    const isTemplate = !place.reading.rendered && referencesIn(exp).length > 0;
    place.error(regexProblem(isTemplate ? String(render(exp, () => "text")).trim() : exp.trim()));
  }),
  negate: flag("Match the values that neither exact nor exp matches."),
};

export function checkMatcher({ exact, exp }: { exact?: string[]; exp?: string }, place: Place): void {
  if (exact === undefined && exp === undefined) place.error("needs exact or exp");
}

export const matcher = refine(
  struct("Matches a value that is in exact, or in which exp finds a match.", matcherFields),
  checkMatcher,
);

export type Matcher = Infer<typeof matcher>;
