// Preloaded into a command, to write down its peak resident memory in kilobytes.
process.on("exit", () => require("node:fs").writeFileSync(process.env.PEAK_FILE, `${process.resourceUsage().maxRSS}`));
