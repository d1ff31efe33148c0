import { createPrivateKey, X509Certificate } from "node:crypto";
import { getOwn, isRecord, jsonEqual, type k8s, type Labels, messageOf } from "@pratique/core";
import type { FieldPath } from "./field-path.js";
import { dataKey } from "./formats.js";
import { eachKey, type Family, fields, IMMUTABLE, type Rule, type UpdateRule } from "./rules.js";

const MAX_BYTES = 1024 * 1024;
const ACCOUNT_NAME = "kubernetes.io/service-account.name";

interface Data {
  data?: Labels;
  binaryData?: Labels;
  immutable?: boolean;
  type?: string;
}

/** Go writes an empty byte string as null. */
const bytesIn = (map: Record<string, string | null> = {}, encoding?: "base64"): number =>
  Object.values(map).reduce((sum, value) => sum + Buffer.byteLength(value ?? "", encoding), 0);

const decoded = (data: Labels | undefined, key: string): string =>
  Buffer.from(getOwn(data, key) ?? "", "base64").toString();

function checkSize(bytes: number, at: FieldPath): void {
  if (bytes > MAX_BYTES) at.error(`the values take ${bytes} bytes in all; at most ${MAX_BYTES} are allowed`);
}

const frozenData: UpdateRule<Data> = (object, old, at) => {
  if (!old.immutable) return;
  for (const field of ["immutable", "data", "binaryData"] as const) {
    if (!jsonEqual(object[field], old[field]))
      at.child(field).error("cannot be changed, since the object is immutable: delete it and create it again");
  }
};

const configMap = fields<k8s.ConfigMap>(
  { data: eachKey(dataKey), binaryData: eachKey(dataKey) },
  ({ data = {}, binaryData = {} }, at) => {
    for (const key of Object.keys(binaryData)) {
      if (Object.hasOwn(data, key)) at.child("data").item(key).error("is in binaryData too: remove one");
    }
    checkSize(bytesIn(data) + bytesIn(binaryData, "base64"), at.item(""));
  },
);

function isJsonObject(text: string): boolean {
  try {
    const value: unknown = JSON.parse(text);
    return value === null || isRecord(value);
  } catch {
    return false;
  }
}

function keyPairFault(data: Labels): string | undefined {
  try {
    const matches = new X509Certificate(decoded(data, "tls.crt")).checkPrivateKey(
      createPrivateKey(decoded(data, "tls.key")),
    );
    return matches ? undefined : "the key is not the certificate's";
  } catch (error) {
    return messageOf(error);
  }
}

/** No message quotes a value. */
const keysOfType: Rule<Data & { metadata?: { annotations?: Labels } }> = ({ type = "", data = {}, metadata }, at) => {
  const has = (key: string): boolean => Object.hasOwn(data, key);
  const lacks = (key: string, other = ""): void =>
    at.child("data").item(key).error(`is required${other} in a Secret of type ${type}`);
  switch (type) {
    case "kubernetes.io/service-account-token":
      if (!getOwn(metadata?.annotations, ACCOUNT_NAME))
        at.child("metadata.annotations").item(ACCOUNT_NAME).error(`is required in a Secret of type ${type}`);
      return;
    case "kubernetes.io/dockercfg":
    case "kubernetes.io/dockerconfigjson": {
      const key = type.replace("kubernetes.io/", ".");
      if (!has(key)) lacks(key);
      else if (!isJsonObject(decoded(data, key))) at.child("data").item(key).error("must hold a JSON object");
      return;
    }
    case "kubernetes.io/basic-auth":
      if (!has("username") && !has("password")) lacks("username", ", or else password,");
      return;
    case "kubernetes.io/ssh-auth":
      if (!data["ssh-privatekey"]) lacks("ssh-privatekey");
      return;
    case "kubernetes.io/tls": {
      const missing = ["tls.crt", "tls.key"].filter((key) => !has(key));
      for (const key of missing) lacks(key);
      const fault = missing.length === 0 && keyPairFault(data);
      if (fault) at.child("data").warn(`tls.crt and tls.key are not a certificate and its key in PEM: ${fault}`);
    }
  }
};

export const kinds: Family = {
  ConfigMap: { object: configMap, update: frozenData },
  Secret: {
    object: fields<k8s.Secret>({ data: eachKey(dataKey) }, keysOfType, ({ data }, at) =>
      checkSize(bytesIn(data, "base64"), at.child("data")),
    ),
    update(secret: Data, old: Data, at) {
      if (secret.type !== old.type) at.child("type").error(IMMUTABLE);
      frozenData(secret, old, at);
    },
  },
};
