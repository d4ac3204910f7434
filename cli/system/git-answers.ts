const READS_OBJECTS = /^(cat-file|ls-tree|diff-tree|rev-parse)$/;
const NAMES_AN_OBJECT = /^[0-9a-f]{40,64}(\^\{tree\}|:.*)?$/s;
const MAX_BYTES = 256 * 1024;
const MAX_KEPT = 100;

const answers = new Map<string, { status: number | null; stdout: Buffer }>();

/** Git's objects never change, so a question that names them only by id is asked once. */
export function onceIfLasting<T extends { status: number | null; stdout: Buffer }>(
  question: { cwd: string; args: readonly string[]; input: string | Buffer | undefined },
  ask: () => T,
): T {
  const [command = "", ...rest] = question.args;
  const subjects = [
    ...rest.filter((word) => !word.startsWith("-") && word !== "blob"),
    ...(READS_OBJECTS.test(command) ? (question.input?.toString().trim().split("\n") ?? []) : []),
  ];
  if (!READS_OBJECTS.test(command) || subjects.length === 0 || !subjects.every((each) => NAMES_AN_OBJECT.test(each)))
    return ask();

  const key = JSON.stringify(question);
  const known = answers.get(key);
  if (known) return known as T;
  const answer = ask();
  if (answer.status !== 0 || answer.stdout.length > MAX_BYTES || answer.stdout.includes(" missing\n")) return answer;
  if (answers.size === MAX_KEPT) answers.clear();
  answers.set(key, answer);
  return answer;
}
