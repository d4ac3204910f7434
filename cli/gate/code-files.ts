const CODE =
  /\.([cm]?[jt]sx?|vue|svelte|py|go|rs|java|kt|scala|groovy|rb|php|cs|fs|dart|swift|c|cc|cpp|h|hpp|sh|bash|exs?|lua|pl)$/;

/** Where builds, coverage and test runs put what they make. */
export const OUTPUT_FOLDER =
  /(^|\/)(dist|build|out|target|coverage|htmlcov|test-results|playwright-report|\.next|\.nuxt|\.svelte-kit|\.turbo|\.nx|\.cache|\.gradle|\.tox|\.nyc_output)(\/|$)/;

/** Where package managers install. */
export const INSTALL_FOLDER = /^(.*?(?:^|\/)(?:node_modules|\.?venv|vendor|\.yarn|\.bundle))(?:\/|$)/;

export function isCode(file: string): boolean {
  return CODE.test(file);
}

/** Whether a test file's path suggests that the e2e command runs it, and not the test command. */
export function looksEndToEnd(file: string): boolean {
  return /e2e|playwright|cypress/.test(file) || /(^|\/)tests\/[^/]+\.spec\./.test(file);
}
