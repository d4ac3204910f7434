import type { Symptom } from "../../project/findings";
import { overlap } from "../files/freshness";
import type { Team } from "../files/members";
import { earlyReaders, type Timetable } from "../files/order";

export function owners({ members }: Team, path: string): Symptom[] {
  const claims = members.flatMap(({ name, writes }) => writes.map((file) => ({ name, file })));
  return claims.flatMap((one, at) =>
    claims
      .slice(at + 1)
      .filter((other) => other.name !== one.name && overlap(one.file, other.file))
      .map((other) => ({
        kind: "two-owners",
        severity: "error",
        path,
        message: `${one.name} writes ${one.file}, and ${other.name} writes ${other.file}.`,
        remedy: `A file has one writer. In ${path}, move it to the other's "reads".`,
      })),
  );
}

export function order(team: Team, timetable: Timetable, path: string): Symptom[] {
  return earlyReaders(team, timetable).map((message) => ({
    kind: "reader-first",
    severity: "warning",
    path,
    message,
    remedy: `Give the reader a later time in ${path}, then: foreman team schedule`,
  }));
}
