import { post, readAnswer } from "../answers.js";
import { BODIES } from "../inputs/bodies.js";
import { UID } from "../inputs/reviews.js";
import { chosen, type Part } from "../part.js";
import { LoadTest, LOAD_TEST_COLUMNS } from "../load-test.js";
import type { Subject } from "../subject.js";

const PHASES = ["mutate", "validate"] as const;

/** What a body among many may get in place of its own answer. The API server tries again after the first. */
const CROWDED_OUT = ["HTTP 429", "refused 429", "refused 408"];

/** Within the limits a body is judged in full, however dense. A flood is up to 6 GB, which has to be read to be refused. */
const SECONDS = { refused: 2, judged: 5, flood: 30 };

export const bodies: Part = {
  description: "bodies at and past the limits, alone and 200 at once",
  async run(trial) {
    const loadTest = new LoadTest(trial);
    for (const { name, text, outcomes, floods } of chosen(BODIES, trial)) {
      const body = Buffer.from(text());
      const send = async (subject: Subject, phase: 0 | 1, alsoRight: string[]): Promise<string> => {
        const reply = await post(subject, `/${PHASES[phase]}?timeout=${loadTest.timeoutSeconds}s`, body);
        const { outcome, message } = readAnswer(reply, UID);
        if (outcome !== outcomes[phase] && !alsoRight.includes(outcome)) {
          trial.fault(name, `/${PHASES[phase]} gave "${outcome}", not "${outcomes[phase]}": ${message.slice(0, 300)}`);
        }
        return outcome;
      };
      for (const phase of [0, 1] as const) {
        const seconds = outcomes[phase].startsWith("refused") ? SECONDS.refused : SECONDS.judged;
        await loadTest.during(`${name}: ${PHASES[phase]}`, async (subject) => [await send(subject, phase, [])], {
          own: seconds,
        });
      }
      if (!floods) continue;
      const count = trial.isShort ? 20 : 200;
      await loadTest.during(
        `${name}: ${count} at once`,
        (subject) =>
          Promise.all(Array.from({ length: count }, (_, i) => send(subject, i % 2 === 0 ? 0 : 1, CROWDED_OUT))),
        { own: SECONDS.flood, others: 2, othersP99: 0.25 },
      );
    }
    return { title: "Large and deep bodies", columns: LOAD_TEST_COLUMNS, rows: loadTest.rows };
  },
};
