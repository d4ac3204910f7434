import { defineConfig } from "vitest/config";

/** Folders that would make `npm test` slow. Each has a command of its own, through `--mode`. */
const APART = ["corpus", "long", "projects"];

export default defineConfig(({ mode }) => ({
  test: {
    include: [APART.includes(mode) ? `test/${mode}/**/*.test.ts` : "test/**/*.test.ts"],
    exclude: [
      "**/node_modules/**",
      ...["hosts", ...APART].filter((name) => name !== mode).map((name) => `test/${name}/**`),
    ],
    globalSetup: ["test/support/build.ts"],
    setupFiles: ["test/support/setup.ts"],
    testTimeout: mode === "long" || mode === "projects" ? 600_000 : 120_000,
    hookTimeout: 120_000,
    // Removing every test's repository takes longer than the default of 10 s.
    teardownTimeout: 120_000,
    maxWorkers: "100%",
  },
}));
