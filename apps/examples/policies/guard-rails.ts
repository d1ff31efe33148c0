import { a, Capability } from "pratique";

export const guardRails = new Capability({ name: "guard-rails" });
const { When } = guardRails;

const MAX_REPLICAS = 10;
const tooMany = `at most ${MAX_REPLICAS} replicas are allowed`;

When(a.Deployment)
  .IsCreatedOrUpdated()
  .Alias("replica-limit")
  .Validate(({ Raw, Approve, Deny }) => ((Raw.spec?.replicas ?? 0) > MAX_REPLICAS ? Deny(tooMany) : Approve()));

// `kubectl scale` never sends the Deployment itself, so the limit has to cover its subresource too.
When(a.Deployment)
  .IsUpdated()
  .OnSubresource("scale")
  .Alias("replica-limit")
  .Validate(({ Raw, Approve, Deny }) => ((Raw.spec?.replicas ?? 0) > MAX_REPLICAS ? Deny(tooMany) : Approve()));

When(a.ConfigMap)
  .IsDeleted()
  .WithLabel("protected", "true")
  .Alias("keep-protected")
  .Validate((request) => request.Deny("remove the label `protected` first", 409));

// A token that is pasted or piped from a file often ends in a line break. Secret text arrives decoded.
When(a.Secret)
  .IsCreatedOrUpdated()
  .Alias("trim-token")
  .Mutate(({ Raw: { data } }) => {
    if (data?.token !== undefined) data.token = data.token.trim();
  });
