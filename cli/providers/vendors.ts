import type { AgentConfig } from "../project/config";

/** The vendor of a model that is not named, or whose name does not show its maker. It may be any of the others. */
export const UNKNOWN_VENDOR = "unknown";

/** The words that begin the names of each vendor's models. */
const FAMILIES: Record<string, readonly string[]> = {
  anthropic: ["claude"],
  openai: ["gpt", "chatgpt", "codex", "o1", "o3", "o4"],
  google: ["gemini", "gemma", "codegemma"],
  xai: ["grok"],
  meta: ["llama", "codellama"],
  mistral: ["mistral", "mixtral", "codestral", "devstral", "magistral"],
  deepseek: ["deepseek"],
  alibaba: ["qwen", "qwq"],
  moonshot: ["kimi"],
  zhipu: ["glm"],
  minimax: ["minimax"],
  microsoft: ["mai", "phi"],
};

/** What comes before the last `/` says who serves the model, not who made it. A mix of two families is unknown. */
export function vendorOfModel(model: string | null | undefined): string {
  const name = model?.split("/").at(-1) ?? "";
  const [vendor, other] = Object.keys(FAMILIES).filter((each) =>
    new RegExp(`(?<![a-z0-9])(${FAMILIES[each]?.join("|")})(?![a-z])`, "i").test(name),
  );
  return vendor && !other ? vendor : UNKNOWN_VENDOR;
}

/** The `model` setting, unless the user's own arguments choose another. */
export function chosenModel({ model, args }: AgentConfig): string | undefined {
  return args?.some((arg) => /^(-m|--model\b)/.test(arg)) ? undefined : model;
}

/** Is a reviewer of this vendor independent of all who did the work? `null` where that cannot be told. */
export function isIndependent(vendor: string, implementers: readonly string[]): boolean | null {
  if (implementers.length === 0) return null;
  if (vendor === UNKNOWN_VENDOR) return implementers.every((each) => each === "human") ? true : null;
  if (implementers.includes(vendor)) return false;
  return implementers.includes(UNKNOWN_VENDOR) ? null : true;
}

/** How many different vendors there are for certain. An unknown one counts only if it is alone. */
export function countVendors(all: readonly { vendor: string }[]): number {
  const known = new Set(all.map(({ vendor }) => vendor).filter((vendor) => vendor !== UNKNOWN_VENDOR));
  return known.size || Math.min(all.length, 1);
}
