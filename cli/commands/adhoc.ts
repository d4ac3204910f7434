import { type Command, Option } from "commander";
import type { AdhocOptions, AdhocResult } from "../features/adhoc/adhoc";
import type { WithProposal } from "../features/pulls/done";
import type { Verdict } from "../gate/verdict";
import { TIERS } from "../project/tiers";
import { Failure } from "../system/errors";
import { shellWord, someOf } from "../system/text";
import { KINDS } from "../tasks/kinds";
import { EXIT, exitFor } from "./output";
import { proposedLines } from "./render/pull-request";
import { good, type Lines, nextStep } from "./render/style";
import { evidenceLines, reasonLines, verdictJson } from "./render/verdict";
import type { View } from "./verb";

// What `check --adhoc` and `done --adhoc` share.

export type AdhocFlags = Omit<AdhocOptions, "message"> & { adhoc?: string | true };

export function withAdhocCriteria(verb: Command): Command {
  return verb
    .option("--accept <text...>", "with --adhoc: a criterion, in place of the subject")
    .option("--run <command...>", "with --adhoc: a criterion that foreman runs")
    .addOption(new Option("--tier <tier>", "with --adhoc: how strictly it is checked").choices(TIERS))
    .addOption(
      new Option("--kind <kind>", "with --adhoc: the kind of work, if the subject has no prefix").choices(KINDS),
    );
}

/** The options of an ad hoc call, or `undefined` for an ordinary one. */
export function adhocOptions(id: string | undefined, { adhoc, ...flags }: AdhocFlags): AdhocOptions | undefined {
  if (adhoc === undefined) {
    const stray = (["accept", "run", "tier", "kind", "base"] as const).find((name) => flags[name] !== undefined);
    if (!stray) return undefined;
    throw new Failure("invalid", `--${stray} needs --adhoc.`, "To change a feature's terms, use `foreman edit`.");
  }
  if (id !== undefined)
    throw new Failure(
      "invalid",
      `--adhoc takes no feature, but "${id}" was given.`,
      "Put the whole subject in quotes.",
    );
  return { ...flags, message: adhoc === true ? undefined : adhoc };
}

export function adhocView({ message, base }: AdhocOptions): View<WithProposal<AdhocResult>> {
  return {
    exit: ({ verdict, proposed }) =>
      proposed?.pullRequest === null ? EXIT.unavailable : exitFor(verdict.stop?.outcome),
    json: ({ verdict, tier, commit, proposed }) => ({
      feature: null,
      tier,
      ...verdictJson(verdict),
      commit,
      ...proposed,
    }),
    text: ({ verdict, tier, commit, proposed }): Lines => {
      if (verdict.stop)
        return [
          reasonLines(verdict, verdict.stop, undefined),
          verdict.stop.code === "no-work" && leftOutLines(verdict),
          nextStep("do that, and run the same command again"),
        ];
      const [contradicted] = verdict.reviews.flatMap(({ contradicts }) => contradicts);
      const toCommit = `foreman done --adhoc ${shellWord(message ?? "<type>: <what it does>")}, with the same flags`;
      const afterCommit = contradicted ? `foreman reopen ${shellWord(contradicted.feature)}` : "git show --stat";
      if (proposed && !commit) return ["The change is already committed.", proposedLines(proposed, afterCommit)];
      return [
        commit
          ? `${good("Verified")} on the ${tier} tier, and committed as ${commit.slice(0, 7)}.`
          : good(`The ${base ? "branch" : "change"} passes the gate on the ${tier} tier.`),
        evidenceLines(verdict),
        leftOutLines(verdict),
        proposed
          ? proposedLines(proposed, afterCommit)
          : nextStep(commit ? afterCommit : base ? "merge it, or open a pull request" : toCommit),
      ];
    },
  };
}

/** An `--exclude` outlasts the change that it was given for, so the user may have forgotten it. */
function leftOutLines({ leftOut, newByProducts }: Verdict): Lines {
  const files = leftOut.filter((file) => !newByProducts.includes(file));
  return files.length > 0 ? ["", `Left out of the change: ${someOf(files)}. To add one: --include PATH`] : [];
}
