import { findProject, projectAt } from "../../project/project";
import type { Session } from "../../project/session";
import { brief, shellWord } from "../../system/text";
import { Claims } from "../../tasks/claims";
import { isOpen } from "../../tasks/feature";
import { featuresIfSound } from "../../tasks/read-list";
import { checkpointRequest } from "./checkpoint";
import type { Input } from "./input";

/** What a conversation should write down before it stops. */
export function reminder({ cwd }: Session, input: Input): string | undefined {
  if (!input.session_id || input.stop_hook_active) return undefined;
  return [checkpointRequest(cwd, input), claimReminder(cwd, input.session_id)].filter(Boolean).join("\n\n");
}

function claimReminder(cwd: string, conversation: string): string | undefined {
  const claims = new Claims(projectAt(cwd), undefined);
  const claim = claims
    .dueReminder(conversation)
    .find(({ folder, feature }) =>
      featuresIfSound(projectAt(folder))?.some((each) => each.id === feature && isOpen(each)),
    );
  if (!claim) return undefined;
  claims.markReminded(conversation);
  const folder = findProject(cwd)?.root === claim.folder ? "" : ` -C ${shellWord(claim.folder)}`;
  const flags = `${folder}${claim.agent === null ? "" : ` --as ${shellWord(claim.agent)}`}`;
  return (
    `You still hold ${brief(claim.feature, 200)}, which is not finished. Finish it with \`foreman done${flags}\`, ` +
    `or say where it stands for whoever comes next: \`foreman note "<what is done, what is left>"${flags}\`. ` +
    "This reminder comes only once."
  );
}
