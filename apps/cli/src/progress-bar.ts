import { printable } from "@pratique/reports";

const WIDTH = 24;
const CLEAR_LINE = "\r\x1b[K";

/** One line on standard error that redraws itself. It draws nothing unless that is a terminal. */
export const progressBar = {
  show(label: string, done: number, total: number): void {
    const filled = Math.min(WIDTH, Math.round((WIDTH * done) / Math.max(total, 1)));
    const line = `${"█".repeat(filled)}${"░".repeat(WIDTH - filled)} ${done}/${total} ${printable(label)}`;
    // A line that wraps could not be drawn over.
    if (process.stderr.isTTY) process.stderr.write(CLEAR_LINE + line.slice(0, (process.stderr.columns || 80) - 1));
  },
  clear(): void {
    if (process.stderr.isTTY) process.stderr.write(CLEAR_LINE);
  },
};
