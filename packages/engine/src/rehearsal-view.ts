import type { ClusterView, GroupVersionKind, KubeObject, MaybePromise, MemoryCluster } from "@pratique/core";
import { LaterManifests } from "./later-manifests.js";
import { OverlayView } from "./overlay-view.js";

/** What policies see during a rehearsal: the objects that exist, and over them the manifests that are yet to come. */
export class RehearsalView extends OverlayView {
  readonly later: LaterManifests;
  readonly admitted: ClusterView;

  /** Admitted manifests go to `memory`. `live` is a real cluster, which is only read. */
  constructor(
    readonly memory: MemoryCluster,
    readonly live?: ClusterView,
  ) {
    const later = new LaterManifests();
    const admitted = live ? new OverlayView(memory, live) : memory;
    super(later, admitted);
    this.later = later;
    this.admitted = admitted;
  }

  /** Without the later manifests, and the Namespaces that were never given. */
  stored(kind: GroupVersionKind, name: string, namespace?: string): MaybePromise<KubeObject | undefined> {
    return this.memory.stored(kind, name, namespace) ?? this.live?.get(kind, name, namespace);
  }
}
