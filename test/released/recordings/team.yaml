# What foreman 0.10.8 did. Written by record.mjs: do not edit.
- command: init --layout team
  exitCode: 0
  output:
    root: <sandbox>/shop
    layout: team
    written:
      - AGENTS.md
      - USER.md
      - shared-context/THESIS.md
      - shared-context/FEEDBACK-LOG.md
      - SOUL.md
      - IDENTITY.md
      - MEMORY.md
      - HEARTBEAT.md
- command: team add scout --role 'Finds the news' --writes intel/NEWS.md --schedule '0 8 * * *'
  exitCode: 0
  output:
    name: scout
    path: agents/scout
    written:
      - agents/scout/SOUL.md
      - agents/scout/IDENTITY.md
      - agents/scout/MEMORY.md
      - agents/scout/AGENTS.md
      - agents/scout/ROLE-GUIDE.md
    role: Finds the news
    writes:
      - intel/NEWS.md
    reads: []
    schedule: 0 8 * * *
- command: team add writer --role 'Drafts posts' --reads intel/NEWS.md
  exitCode: 0
  output:
    name: writer
    path: agents/writer
    written:
      - agents/writer/SOUL.md
      - agents/writer/IDENTITY.md
      - agents/writer/MEMORY.md
      - agents/writer/AGENTS.md
      - agents/writer/ROLE-GUIDE.md
    role: Drafts posts
    writes: []
    reads:
      - intel/NEWS.md
- command: team add writer --schedule often
  exitCode: 2
  output:
    error: <text>
    remedy: <text>
    exitCode: 2
- command: remember 'No emoji in headlines' --as writer --team
  exitCode: 0
  output:
    file: shared-context/FEEDBACK-LOG.md
    reach: team
    stored: true
- command: remember 'Read three feeds' --as scout
  exitCode: 0
  output:
    file: agents/scout/memory/<date>.md
    reach: agent
    stored: true
- command: "remember 'password: hunter2' --as scout --keep"
  exitCode: 1
  output:
    error: <text>
    remedy: <text>
    exitCode: 1
- command: remember --search feeds --as scout
  exitCode: 0
  output:
    matches:
      - file: agents/scout/memory/<date>.md
        text: Read three feeds
        line: 3
    total: 1
    direct: false
- command: context --as scout --direct
  exitCode: 0
  output:
    text: <text>
    leftOut: []
    budget: 9000
    workstream: null
- command: hook pre-tool-use
  exitCode: 0
  output:
    hookSpecificOutput:
      hookEventName: PreToolUse
      permissionDecision: deny
      permissionDecisionReason: <text>
- command: team list
  exitCode: 0
  output:
    root: <sandbox>/shop
    members:
      - name: main
        role: <text>
        writes: []
        reads: []
        path: .
        card:
          name: main
          role: <text>
        lastOutput: null
      - name: scout
        role: Finds the news
        writes:
          - intel/NEWS.md
        reads: []
        schedule: 0 8 * * *
        path: agents/scout
        card:
          name: scout
          role: Finds the news
        lastOutput: null
      - name: writer
        role: Drafts posts
        writes: []
        reads:
          - intel/NEWS.md
        path: agents/writer
        card:
          name: writer
          role: Drafts posts
        lastOutput: null
- command: team tidy
  exitCode: 0
  output:
    archived:
      - from: agents/scout/memory/<date>.md
        to: agents/scout/memory/archive/2020/<date>.md
    candidates: []
    dryRun: false
- command: team schedule
  exitCode: 0
  output:
    members:
      - scout
    zone: null
    commands:
      - <text>
    watchdog: 0 * * * * cd <sandbox>/shop && PATH=<folders> node <foreman> doctor --notify true
    warnings: []
- command: team schedule --crontab
  exitCode: 0
  output:
    members:
      - scout
    zone: null
    commands:
      - <text>
    watchdog: 0 * * * * cd <sandbox>/shop && PATH=<folders> node <foreman> doctor --notify true
    warnings: []
- command: team schedule --apply
  exitCode: 3
  output:
    error: <text>
    remedy: <text>
    exitCode: 3
- command: doctor
  exitCode: 0
  output:
    findings: []
