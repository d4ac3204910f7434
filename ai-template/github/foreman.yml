# Copy this to .github/workflows/foreman.yml, fill in the last line, and make the job a required check.
name: foreman

on:
  pull_request:
  merge_group:

permissions:
  contents: read

jobs:
  verify:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      # The action checks out the code, runs `ai/init.sh bootstrap`, and verifies.
      # If your project needs tools that the runner lacks, set them up in steps before it.
      # Name the repository that you got foreman from, and a commit or tag of it.
      - uses: OWNER/REPOSITORY@REF
