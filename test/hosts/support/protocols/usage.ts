/** What every scripted answer claims to have used. */
export const TOKENS = { input: 700, output: 30, total: 730 };
