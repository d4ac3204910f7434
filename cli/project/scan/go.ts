import path from "node:path";
import type { Ecosystem } from "./ecosystem";
import type { Folder } from "./folder";

export const go: Ecosystem = {
  manifests: ["go.mod"],
  tools: /\b(go|gotestsum|golangci-lint)\b/i,
  // `./...` stops at the edge of a module.
  coversPackages: () => false,
  detect(folder) {
    if (!folder.find("go.mod")) return undefined;
    const linter = folder.find(".golangci.yml", ".golangci.yaml", ".golangci.toml", ".golangci.json");
    const packages = packageCount(folder);
    return {
      language: "go",
      testFramework: "go test",
      bootstrap: "go mod download",
      checks: {
        // These fail in a module with no source yet.
        lint: packages > 0 ? (linter ? "golangci-lint run" : "go vet ./...") : undefined,
        // Given a single package, `go build` leaves its program in the tree. The other two compile it anyway.
        build: packages > 1 ? "go build ./..." : undefined,
        // Without -v, Go names packages and not tests.
        test: packages > 0 ? "go test -v ./..." : undefined,
      },
    };
  },
};

function packageCount(folder: Folder): number {
  return new Set(folder.files.filter((file) => file.endsWith(".go")).map((file) => path.posix.dirname(file))).size;
}
