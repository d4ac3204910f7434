import { defineConfig } from "vitest/config";

// The corpus takes as long as all the rest, and so has a command of its own: `--mode corpus`.
export default defineConfig(({ mode }) => ({
  test: {
    include: [mode === "corpus" ? "test/corpus/**/*.test.ts" : "test/**/*.test.ts"],
    exclude: ["test/hosts/**", "**/node_modules/**", ...(mode === "corpus" ? [] : ["test/corpus/**"])],
    globalSetup: ["test/support/build.ts"],
    setupFiles: ["test/support/setup.ts"],
    testTimeout: 120_000,
    hookTimeout: 120_000,
    maxWorkers: "100%",
  },
}));
