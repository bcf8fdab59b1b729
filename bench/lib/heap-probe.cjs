// Run with --expose-gc. Each SIGUSR2 prints what the process still holds after a collection.
process.on("SIGUSR2", () => {
  globalThis.gc();
  const { heapUsed, rss } = process.memoryUsage();
  require("node:fs").writeSync(2, `held ${heapUsed} ${rss}\n`);
});
