import { post, readAnswer } from "../answers.js";
import { validating } from "../inputs/documents.js";
import { creating, reviewOf, UID } from "../inputs/reviews.js";
import { chosen, type Part } from "../part.js";
import { LoadTest, LOAD_TEST_COLUMNS } from "../load-test.js";
import type { Subject } from "../subject.js";

/** More than a policy's budget pays for. */
const REPEATS = 12;

/** One caller keeps so many requests under way, for so long. */
const FLOOD_CONNECTIONS = 12;
const FLOOD_MS = 10_000;

const words = "object.spec.text.split(',')";
const doubling = (start: string, times: number): string => `size([${start}]${".map(a, a + a)".repeat(times)}) > 0`;

/** Each is priced far below its work, or spends all that it may. */
const COSTLIEST = [
  {
    name: "nested loops",
    expression: `[${words}].all(l, l.all(a, l.all(b, size({a + b: [a, b]}) > 0)))`,
    text: "a,".repeat(1000),
  },
  {
    name: "loops just within the limit of each expression",
    expression: `[${words}].all(l, l.all(a, l.all(b, [a] != [b, b])))`,
    text: "a,".repeat(180),
    floods: true,
  },
  { name: "doubling a list", expression: doubling("[1]", 40), text: "", inShortForm: true },
  { name: "doubling a string", expression: doubling("object.spec.text", 40), text: "€" },
  {
    name: "a string squared",
    expression: "size(object.spec.text.replace('a', object.spec.text)) > 0",
    text: "a".repeat(1e5),
  },
  { name: "deep equality", expression: `[${words}].all(l, l.all(a, [l] == [l]))`, text: "ab,".repeat(3e5) },
  {
    name: "a pattern of 1,000 states",
    expression: "object.spec.text.find('[ab]{0,999}[cd]') == ''",
    text: `${"a".repeat(3e6)}c`,
  },
  {
    name: "a pattern that never meets the same state twice",
    expression: "!matches(object.spec.text, 'a[ab]{999}[cd]')",
    text: Array.from({ length: 1e5 }, (_, i) => i.toString(2).replaceAll("0", "a").replaceAll("1", "b")).join(""),
    floods: true,
  },
  {
    name: "patterns from the object",
    expression: `${words}.all(a, !''.matches(a))`,
    text: Array.from({ length: 1e4 }, (_, i) => `\\pL{999}${i}`).join(),
  },
  {
    name: "quantities of 10,000 digits",
    expression: `${words}.all(a, isQuantity('1.0000000000000000001e9999' + a.substring(size(a))))`,
    text: "a,".repeat(1e5),
  },
].map((one, i) => ({ ...one, kind: `Costly${i}` }));

export const cel: Part = {
  description: "the most expensive CEL that the limits allow, alone and in a flood",
  async run(trial) {
    const cases = chosen(COSTLIEST, trial);
    const loadTest = new LoadTest(
      trial,
      cases.flatMap(({ kind, expression }) =>
        validating(kind.toLowerCase(), [`${kind.toLowerCase()}s`], Array<object>(REPEATS).fill({ expression })),
      ),
    );
    for (const { name, kind, text } of cases) {
      await loadTest.during(name, async (subject) => {
        const review = Buffer.from(reviewOf(creating(kind, { text })));
        const { outcome, message } = readAnswer(
          await post(subject, `/validate?timeout=${loadTest.timeoutSeconds}s`, review),
          UID,
        );
        const limit = /\w+ limit exceeded|cost budget/.exec(message)?.[0];
        if (outcome !== "denied" || !limit)
          throw new Error(`it was ${outcome}, with no word of a limit: ${message.slice(-300)}`);
        return [limit];
      });
    }
    for (const { name, kind, text } of cases.filter(({ floods }) => floods)) {
      const review = Buffer.from(reviewOf(creating(kind, { text })));
      const sendFor = async (subject: Subject, endAt: number): Promise<string[]> => {
        const outcomes: string[] = [];
        do {
          const reply = await post(subject, `/validate?timeout=${loadTest.timeoutSeconds}s`, review);
          const { outcome } = readAnswer(reply, UID);
          if (outcome !== "denied" && outcome !== "refused 429") throw new Error(`one of the flood was ${outcome}`);
          outcomes.push(outcome);
        } while (performance.now() < endAt);
        return outcomes;
      };
      const flood = async (subject: Subject): Promise<string[]> => {
        const endAt = performance.now() + FLOOD_MS;
        return (await Promise.all(Array.from({ length: FLOOD_CONNECTIONS }, () => sendFor(subject, endAt)))).flat();
      };
      await loadTest.during(`${name}: a flood`, flood, { own: 20, others: 2, othersP99: 0.25 });
    }
    return { title: "The most expensive CEL", columns: LOAD_TEST_COLUMNS, rows: loadTest.rows };
  },
};
