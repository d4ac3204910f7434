name: foreman verify
description: Check that the features marked passing still pass, and that the commits took no shortcut
inputs:
  base:
    description: The branch or commit to compare with, or `none`. By default it is found from the event
  strict:
    description: Fail on findings even if the commits do not change ai/
    default: "false"
  review:
    description: Review again what became passing. An earlier step must install a reviewer
    default: "false"
  checks:
    description: Run the project's checks. With `false`, only `run:` criteria are run
    default: "true"
  allow-claimed:
    description: Accept features that are marked passing with no receipt
    default: "false"
  install:
    description: Run `ai/init.sh bootstrap` first
    default: "true"
  working-directory:
    description: The folder that holds ai/
    default: .
  report-only:
    description: Write the annotations and the summary, but never fail the job
    default: "false"
  token:
    description: Used only to fetch commits that the workspace lacks
    default: ${{ github.token }}
outputs:
  exit-code:
    description: 0 passed, 1 refused, 2 bad input or file, 3 could not verify. Also set with `report-only`
runs:
  using: node24
  main: action/main.cjs
