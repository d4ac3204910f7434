import { afterEach, expect, test, vi } from "vitest";
import { mergedTree } from "../../cli/gate/change/merge";
import { findRepository } from "../../cli/system/git";
import { lacks } from "../support/platform";
import { shop, TOTAL_WORK } from "../support/project";
import { Sandbox, which } from "../support/sandbox";

afterEach(() => vi.unstubAllEnvs());

/** Puts a git on PATH that gives an old version, and refuses what came after 2.34. */
function withOldGit(box, version = "2.34.1") {
  return box.write({
    [`${box.bin}/git`]: `#!/bin/sh
case " $* " in
  *" version ") echo "git version ${version}"; exit ;;
  *" hook run "* | *" --write-tree "* | *update-refs*) echo "unknown option" >&2; exit 129 ;;
esac
exec '${which("git")}' "$@"
`,
  });
}

test.skipIf(lacks("a script in place of git"))(
  "with git 2.34, hooks are tried before the checks, and a refusal counts",
  async () => {
    const box = await shop({ name: "my shop", checks: (each) => ({ lint: each.tally("lint") }) });
    withOldGit(box).git("config", "core.hooksPath", "../own hooks");
    box.write({
      ...TOTAL_WORK,
      "../own hooks/pre-commit": "#!/bin/sh\ngit diff --cached --name-only | sed 's/^/no: /'; exit 1\n",
      "../own hooks/commit-msg": `#!/bin/sh\ngrep -q . "$1" && ${box.tally("message")}\n`,
    });
    expect(await box.foreman("done")).toMatchObject({ code: 1, output: expect.stringContaining("no: src/cart.js") });
    expect(box.runs("lint")).toBe(0);
    await box.write({ "../own hooks/pre-commit": null }).ok("done");
    expect([box.status(), box.runs("message") > 1]).toEqual(["passing", true]);

    expect((await box.ok("doctor")).output).not.toContain("too old");
    const old = await withOldGit(box, "2.9.5").foreman("doctor");
    expect(old).toMatchObject({ code: 1, output: expect.stringMatching(/Git 2\.9\.5 is too old.*2\.34/s) });
  },
);

test.skipIf(lacks("a script in place of git"))(
  "with git 2.34, two commits merge to the same tree, and the user's files stay",
  () => {
    const box = new Sandbox().write({ a: "1\n2\n3\n4\n5\n6\n", gone: "x\n" });
    box.git("init", "-q");
    const base = box.commit();
    const from = (files) => {
      box.git("checkout", "-q", "--detach", base);
      return box.write(files).commit();
    };
    const ours = from({ a: "one\n2\n3\n4\n5\n6\n" });
    const renamed = from({ a: null, gone: null, "sub/b": "1\n2\n3\n4\n5\nsix\n" });
    const conflicting = from({ a: "first\n2\n3\n4\n5\n6\n" });
    box.git("checkout", "-q", "--detach", ours);
    box.git("merge", "-q", "--no-edit", renamed);
    const expected = [box.git("rev-parse", "HEAD^{tree}"), undefined, box.git("rev-parse", `${ours}^{tree}`)];

    withOldGit(box).write({ gone: "mine\n" });
    for (const [name, value] of Object.entries(box.env)) vi.stubEnv(name, value);
    const repository = findRepository(box.dir);
    expect([renamed, conflicting, base].map((theirs) => mergedTree(repository, ours, theirs))).toEqual(expected);
    expect([box.git("status", "--porcelain"), box.read("gone")]).toEqual(["?? gone", "mine\n"]);
  },
);
