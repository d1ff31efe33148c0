import { type JsonObject, messageOf } from "@pratique/core";
import { isOutage } from "../registry/registry-error.js";
import type { Repository } from "../registry/repository.js";
import { type CheckContext, checkSignature } from "./check-signature.js";
import { checkClaims, SIGNATURE_PREDICATE } from "./claims.js";
import { listBundles, type Listed, listLayers } from "./discovery.js";
import type { Trust } from "./trust.js";

export interface Outcome {
  verified: boolean;
  /** Why it is not verified. */
  reason?: string;
  /** With a `predicateType`: the verified in-toto statements of that type, oldest first. */
  statements: readonly JsonObject[];
}

const PARALLEL_DOWNLOADS = 8;
const MAX_REASONS = 3;

/** One good signature in either format is enough. With a `predicateType`, one good attestation of that type. */
export async function verifyDigest(
  repository: Repository,
  { digest, predicateType }: { digest: string; predicateType?: string },
  trust: Trust,
  context: CheckContext,
): Promise<Outcome> {
  const { tagPrefix = "", annotations } = trust.attestor;
  const wantsAll = predicateType !== undefined;
  const problems: unknown[] = [];
  const noting = (error: unknown): [] => (problems.push(error), []);

  const tag = `${tagPrefix}${digest.replace(":", "-")}.${wantsAll ? "att" : "sig"}`;
  const listings = [listLayers(repository, tag), listBundles(repository, digest)];
  const listed = (await Promise.all(listings.map((listing) => listing.catch(noting)))).flat();

  const check = async (entry: Listed): Promise<{ created: string; statement: JsonObject }[]> => {
    const signature = await entry.load();
    if (!signature) return [];
    const statement = checkClaims(signature, { digest, predicateType, annotations });
    await checkSignature(signature, trust, context);
    return [{ created: typeof signature.created === "string" ? signature.created : "", statement }];
  };
  const good = [];
  for (const batch of batchesOf(listed)) {
    good.push(...(await Promise.all(batch.map((entry) => check(entry).catch(noting)))).flat());
    if (good.length > 0 && !wantsAll) return { verified: true, statements: [] };
  }

  // What could not be read may be the good signature, or the latest attestation.
  const outage = problems.find(isOutage);
  if (outage) throw outage;
  const statements = good.sort((a, b) => a.created.localeCompare(b.created)).map(({ statement }) => statement);
  if (statements.length > 0) return { verified: true, statements };
  const reasons = [...new Set(problems.map(messageOf))].sort().slice(0, MAX_REASONS).join("; ");
  return { verified: false, reason: reasons || `it has no ${wantsAll ? "attestation" : "signature"}`, statements };
}

/** As for cosign, any bundle counts as a signature. Attestations can be large, so they are tried last. */
function batchesOf(listed: readonly Listed[]): Listed[][] {
  const isSignature = ({ predicateType = SIGNATURE_PREDICATE }: Listed): boolean =>
    predicateType === SIGNATURE_PREDICATE;
  return [listed.filter(isSignature), listed.filter((entry) => !isSignature(entry))].flatMap((group) =>
    Array.from({ length: Math.ceil(group.length / PARALLEL_DOWNLOADS) }, (_, index) =>
      group.slice(index * PARALLEL_DOWNLOADS, (index + 1) * PARALLEL_DOWNLOADS),
    ),
  );
}
