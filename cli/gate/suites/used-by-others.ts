import type { Stack } from "../../project/scan/stacks";
import type { Read } from "../guard/commands/steps";
import { isTestFile, isTestSupport } from "../test-files";

const MAX_FILES_READ = 2000;
/** Settings of runners that can start any program, and whose steps foreman does not read. */
const RUNNER_SETTINGS =
  /(^|\/)(CMakeLists\.txt|.*\.cmake|meson\.build|tox\.(ini|toml)|noxfile\.py|pyproject\.toml|Rakefile|.*\.rake|project\.json|composer\.json|pom\.xml|build\.(gradle(\.kts)?|rs|zig|sbt|xml)|Package\.swift|mix\.exs|deno\.jsonc?|.*\.gyp)$/;
const SCRIPT = /\.([cm]?[jt]sx?|py|go|rs|rb|php|java|kt|scala|cs|exs|swift|dart|lua|t|bats)$/;

/**
 * Tells whether another language's tests, or a runner's settings, name a file of this stack. They may then start it, or
 * read it as a fixture.
 */
export function usedByOthers(stack: Stack, files: readonly string[], read: Read): (file: string) => boolean {
  const { namedBy } = stack;
  if (!namedBy) return () => false;
  let users: { user: string; text: string }[] | undefined;
  return (file) => {
    users ??= [
      ...files.filter((each) => RUNNER_SETTINGS.test(each)),
      ...files.filter((each) => SCRIPT.test(each) && (isTestFile(each) || isTestSupport(each))),
    ]
      .filter((each) => !stack.files.test(each))
      .slice(0, MAX_FILES_READ)
      .map((user) => ({ user, text: read(user) ?? "" }));
    // A test that names a folder such as test/cases may read all that is in it.
    const folder = /^(tests?|spec)\/[^/]+(?=\/)/.exec(file)?.[0];
    return users.some(({ user, text }) => namedBy(file, user, text) || (folder !== undefined && text.includes(folder)));
  };
}
