/** The reason of a leader's signal when another replica may take over at any moment, so that there is no time to drain. */
export class LeadershipLost extends Error {
  override readonly name = "LeadershipLost";
}
