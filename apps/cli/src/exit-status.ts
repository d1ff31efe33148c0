export const ExitStatus = {
  allWell: 0,
  /** Something is denied, invalid or failing. */
  negative: 1,
  couldNotRun: 2,
} as const;
