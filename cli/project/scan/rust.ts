import type { Ecosystem } from "./ecosystem";
import type { Folder } from "./folder";

export const rust: Ecosystem = {
  manifests: ["Cargo.toml"],
  tools: /\bcargo\b/i,
  coversPackages: isWorkspace,
  detect(folder) {
    if (!folder.find("Cargo.toml")) return undefined;
    // Where the workspace's root is a crate too, Cargo would take that crate alone.
    const scope = isWorkspace(folder) ? " --workspace" : "";
    const clippy =
      folder.find("clippy.toml", ".clippy.toml") ??
      folder.toml("Cargo.toml", "lints.clippy") ??
      folder.toml("Cargo.toml", "workspace.lints.clippy");
    return {
      language: "rust",
      testFramework: "cargo test",
      packageManager: "cargo",
      bootstrap: "cargo fetch",
      dev: folder.has("src/main.rs") ? "cargo run" : undefined,
      checks: {
        lint: clippy ? `cargo clippy${scope} --all-targets` : undefined,
        build: `cargo build${scope}`,
        test: `cargo test${scope}`,
      },
    };
  },
};

function isWorkspace(folder: Folder): boolean {
  return folder.toml("Cargo.toml", "workspace") !== undefined;
}
