// Loaded into each server under abuse, so that it can tell what it holds after a collection.
let asked = process.cpuUsage();
process.on("message", () => {
  const { user, system } = process.cpuUsage(asked);
  globalThis.gc();
  const { heapUsed, rss } = process.memoryUsage();
  asked = process.cpuUsage();
  process.send({
    cpuSeconds: (user + system) / 1e6,
    heap: heapUsed / 2 ** 20,
    resident: rss / 2 ** 20,
    peak: process.resourceUsage().maxRSS / 2 ** 10,
  });
});
process.on("disconnect", () => process.exit());
process.channel.unref();
