# Copy this to .github/workflows/foreman.yml, and make the job a required check.
name: foreman

on:
  pull_request:

permissions:
  contents: read

jobs:
  verify:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
        with:
          # --base needs the commits back to where the branch began.
          fetch-depth: 0
          persist-credentials: false

      - uses: actions/setup-node@v4
        with:
          node-version: 22

      # Set the repository variable to git+<url of foreman's repository>#<commit>.
      - name: Install foreman
        env:
          FOREMAN_SOURCE: ${{ vars.FOREMAN_SOURCE }}
        run: npm install --global "${FOREMAN_SOURCE:?Set the repository variable FOREMAN_SOURCE}"

      - name: Install the project's dependencies
        run: bash ai/init.sh bootstrap

      # The branch's name goes through the environment, where the shell cannot take it for code.
      - name: Verify
        env:
          BASE: ${{ github.base_ref }}
        run: foreman verify --base "refs/remotes/origin/$BASE"
