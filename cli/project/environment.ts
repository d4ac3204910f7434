/** What checks and implementers get on top of the caller's environment, so that they use this folder's own tools. */
export function environmentFor(_folder: string): Record<string, string | undefined> {
  return {};
}
