# Copy this to .github/workflows/foreman-workers.yml. Three machines build the list of the branch that it is started
# on, and push to that branch, so choose one without protection. The implementer runs with this job's keys and token.
name: foreman workers

on:
  workflow_dispatch:

permissions:
  contents: write

concurrency:
  group: foreman-workers-${{ github.ref }}

jobs:
  work:
    runs-on: ubuntu-latest
    # Longer than --max-time, so that foreman stops first and gives up its claim.
    timeout-minutes: 330
    strategy:
      fail-fast: false
      matrix:
        worker: [1, 2, 3]
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0

      - uses: actions/setup-node@v7
        with:
          node-version: 22

      # Set the repository variable to git+<url of foreman's repository>#<commit>.
      - name: Install foreman, an implementer and a reviewer
        env:
          FOREMAN_SOURCE: ${{ vars.FOREMAN_SOURCE }}
        run: npm install --global --allow-git=all --allow-scripts=@anthropic-ai/claude-code "${FOREMAN_SOURCE:?Set the repository variable FOREMAN_SOURCE}" @anthropic-ai/claude-code @openai/codex

      - name: Install the project's dependencies
        run: bash ai/init.sh bootstrap

      # The caps are each worker's own. Exit 4 means that work remains, which may well be another worker's.
      - name: Build
        env:
          ANTHROPIC_API_KEY: ${{ secrets.ANTHROPIC_API_KEY }}
          CODEX_API_KEY: ${{ secrets.CODEX_API_KEY }}
          FOREMAN_AGENT: worker-${{ matrix.worker }}
        run: |
          git config user.name "github-actions[bot]"
          git config user.email "41898282+github-actions[bot]@users.noreply.github.com"
          foreman run --remote origin --max-time 5h --max-cost 20 || [ $? -eq 4 ]

  verify:
    needs: work
    runs-on: ubuntu-latest
    timeout-minutes: 60
    permissions:
      contents: read
    steps:
      # The branch as the workers left it, not the commit that they started from.
      - uses: actions/checkout@v7
        with:
          ref: ${{ github.ref }}
          persist-credentials: false

      - uses: actions/setup-node@v7
        with:
          node-version: 22

      - name: Verify
        env:
          FOREMAN_SOURCE: ${{ vars.FOREMAN_SOURCE }}
        run: |
          npm install --global --allow-git=all "$FOREMAN_SOURCE"
          bash ai/init.sh bootstrap
          foreman verify
