import type { Subject, Symptom } from "../../project/findings";
import { treeName } from "../../project/project";
import { shellWord } from "../../system/text";
import { Claims, describeHolder } from "../../tasks/claims";
import { isFinished } from "../../tasks/feature";
import { release } from "../move";

const HOUR_MS = 60 * 60 * 1000;
const IDLE_HOURS = 4;

export function claims({ session, project, features }: Subject): Symptom[] {
  return new Claims(project, session.agent).all().flatMap((claim): Symptom[] => {
    const stuck = (why: string, fix?: Symptom["fix"]): Symptom[] => {
      const message = `${claim.feature} is held by ${describeHolder(claim)}, but ${why}.`;
      const remedy = `If nobody is working on it, run \`foreman release ${shellWord(claim.feature)}\`.`;
      return [{ kind: "stuck-claim", severity: "warning", path: null, message, remedy, fix }];
    };
    // Another working tree has a list of its own.
    if (features && claim.tree === treeName(project.repository)) {
      const feature = features.find(({ id }) => id === claim.feature);
      // It may be on another branch, so this claim is not released unasked.
      if (!feature) return stuck("it is not in the list");
      if (isFinished(feature)) {
        return stuck(`it is ${feature.status}`, () => release(session, feature.id).then(() => "Released the claim."));
      }
    }
    const hours = Math.floor((Date.now() - Date.parse(claim.touched)) / HOUR_MS);
    return hours >= IDLE_HOURS ? stuck(`has been idle for ${hours} hours`) : [];
  });
}
