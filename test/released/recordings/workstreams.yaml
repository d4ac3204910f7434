# What foreman 0.10.8 did. Written by record.mjs: do not edit.
- command: project new bakery
  exitCode: 0
  output:
    root: <sandbox>/shop
    project: bakery
    path: projects/bakery
    written:
      - WORKSTREAMS.md
      - projects/bakery/AGENTS.md
      - projects/bakery/tick.md
      - projects/bakery/workstreams/.gitkeep
- command: stream new bakery/menu --thread discord:123 --objective 'Choose cakes' --owner ann --scope Recipes
  exitCode: 0
  output:
    stream:
      id: bakery/menu
      path: projects/bakery/workstreams/menu
      archived: false
      thread: discord:123
      objective: Choose cakes
      owner: ann
      phase: Started
      next: <text>
      blockers: []
      updated: <date>
      faults: []
    warnings: []
- command: stream new bakery/sign --thread discord:123 --objective 'Paint a sign'
  exitCode: 1
  output:
    error: <text>
    remedy: <text>
    exitCode: 1
- command: stream update --thread discord:123 --phase Tasting --did Baked --next Price --blocker 'No oven'
  exitCode: 0
  output:
    stream:
      id: bakery/menu
      path: projects/bakery/workstreams/menu
      archived: false
      thread: discord:123
      objective: Choose cakes
      owner: ann
      phase: Tasting
      next: Price
      blockers:
        - No oven
      updated: <date>
      faults: []
    warnings: []
- command: context --thread discord:123
  exitCode: 0
  output:
    text: <text>
    leftOut: []
    budget: 9000
    workstream: bakery/menu
- command: context --thread discord:999
  exitCode: 4
  output:
    error: <text>
    remedy: <text>
    exitCode: 4
- command: hook session-start
  exitCode: 0
  output:
    hookSpecificOutput:
      hookEventName: SessionStart
      additionalContext: <text>
- command: stream bind menu
  exitCode: 0
  output:
    stream:
      id: bakery/menu
      path: projects/bakery/workstreams/menu
      archived: false
      thread: discord:456
      objective: Choose cakes
      owner: ann
      phase: Tasting
      next: Price
      blockers:
        - No oven
      updated: <date>
      faults: []
    warnings:
      - <text>
- command: stream pause menu -r Holiday
  exitCode: 0
  output:
    stream:
      id: bakery/menu
      path: projects/bakery/workstreams/menu
      archived: false
      thread: discord:456
      objective: Choose cakes
      owner: ann
      phase: "Paused (was: Tasting)"
      next: Price
      blockers:
        - No oven
      updated: <date>
      faults: []
    warnings: []
- command: stream resume menu
  exitCode: 0
  output:
    stream:
      id: bakery/menu
      path: projects/bakery/workstreams/menu
      archived: false
      thread: discord:456
      objective: Choose cakes
      owner: ann
      phase: Tasting
      next: Price
      blockers:
        - No oven
      updated: <date>
      faults: []
    warnings: []
- command: stream registry
  exitCode: 0
  output:
    path: projects/REGISTRY.md
    projects: 1
    workstreams: 1
    healthy: 1
    incomplete: 0
    unbound: 0
- command: status
  exitCode: 2
  output:
    error: <text>
    remedy: <text>
    exitCode: 2
- command: doctor
  exitCode: 0
  output:
    findings: []
- command: stream archive menu
  exitCode: 0
  output:
    stream:
      id: bakery/menu
      path: projects/bakery/workstreams/archived/menu
      archived: true
      thread: discord:456
      objective: Choose cakes
      owner: ann
      phase: Done
      next: Price
      blockers:
        - No oven
      updated: <date>
      faults: []
    warnings: []
- command: stream list --all
  exitCode: 0
  output:
    streams:
      - id: bakery/menu
        path: projects/bakery/workstreams/archived/menu
        archived: true
        thread: discord:456
        objective: Choose cakes
        owner: ann
        phase: Done
        next: Price
        blockers:
          - No oven
        updated: <date>
        faults: []
