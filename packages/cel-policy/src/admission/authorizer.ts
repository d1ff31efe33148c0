import { type AuthorizationQuery, authorizerValues, type Variables } from "@pratique/cel";
import type { AccessAttributes, UserInfo } from "@pratique/core";
import type { Lookups } from "./lookups.js";

/** `authorizer` and `authorizer.requestResource`. */
export function authorizerFor(lookups: Lookups): Variables {
  const { userInfo, resource, requestResource, subResource = "", namespace = "", name = "" } = lookups.request;
  const requested = requestResource ?? resource;
  return authorizerValues((query) => lookups.authorize(attributesOf(query, userInfo)), {
    group: requested.group,
    resource: requested.resource,
    subresource: subResource,
    namespace,
    name,
  });
}

function attributesOf(query: AuthorizationQuery, requester: UserInfo): AccessAttributes {
  const { verb, serviceAccount, path = "", resource } = query;
  const user = serviceAccount ? userOf(serviceAccount) : requester;
  if (!resource) return { user, nonResourceAttributes: { verb, path } };
  const { fieldSelector, labelSelector, ...coordinates } = resource;
  return {
    user,
    resourceAttributes: {
      verb,
      version: "*",
      ...coordinates,
      ...(fieldSelector && { fieldSelector: { rawSelector: fieldSelector } }),
      ...(labelSelector && { labelSelector: { rawSelector: labelSelector } }),
    },
  };
}

/** The API server leaves `system:authenticated` out here. */
function userOf({ namespace, name }: { namespace: string; name: string }): UserInfo {
  return {
    username: `system:serviceaccount:${namespace}:${name}`,
    groups: ["system:serviceaccounts", `system:serviceaccounts:${namespace}`],
  };
}
