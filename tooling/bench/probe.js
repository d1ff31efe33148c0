// Loaded into each measured server, so that it can tell its own CPU time and memory on any system.
process.on("message", () => {
  const { user, system } = process.cpuUsage();
  process.send({ cpuMicroseconds: user + system, residentBytes: process.memoryUsage.rss() });
});
// An orderly exit, which writes the CPU profile, also when the benchmark dies.
process.on("disconnect", () => process.exit());
process.channel?.unref();
