# What foreman 0.10.8 did. Written by record.mjs: do not edit.
- command: init --layout ocws
  exitCode: 0
  output:
    root: <sandbox>/shop
    layout: ocws
    written:
      - 00-system/rules/workflow.md
      - 00-system/templates/task.md
      - 00-system/templates/project.md
      - 10-projects/.gitkeep
      - 20-robots/.gitkeep
      - .gitignore
- command: project new guide
  exitCode: 0
  output:
    root: <sandbox>/shop
    project: PRJ-001-guide
    path: 10-projects/PRJ-001-guide
    written:
      - 10-projects/PRJ-001-guide/project.md
      - 10-projects/PRJ-001-guide/infra.md
      - 10-projects/PRJ-001-guide/.gitignore
- command: team add robot-planner --role planner
  exitCode: 0
  output:
    name: robot-planner
    roles:
      - planner
    path: 20-robots/robot-planner
    written: []
    writes: []
    reads: []
- command: add notes 'Collect notes' --type docs --tier critical --priority P1 --accept 'It names sources'
  exitCode: 0
  output:
    feature:
      id: PRJ-001-guide/TASK-001-notes
      description: Collect notes
      module: PRJ-001-guide
      priority: 1
      status: failing
      acceptance:
        - It names sources
      dependsOn: []
      tags:
        - tier:critical
      notes: ""
      state: new
      assignee: null
      attempt: null
      tier: critical
      path: 10-projects/PRJ-001-guide/tasks/TASK-001-notes
      output: 10-projects/PRJ-001-guide/tasks/TASK-001-notes/output/
    warnings: []
- command: next --as robot-writer
  exitCode: 4
  output:
    complete: false
    waiting:
      - id: PRJ-001-guide/TASK-002-index
        reason: unassigned
        detail: <text>
        by: null
    cwd: <sandbox>/shop
    events: []
    warnings: []
- command: assign notes robot-writer --as robot-writer
  exitCode: 1
  output:
    error: <text>
    remedy: <text>
    exitCode: 1
- command: assign notes robot-writer --as robot-planner
  exitCode: 0
  output:
    feature:
      id: PRJ-001-guide/TASK-001-notes
      description: Collect notes
      module: PRJ-001-guide
      priority: 1
      status: failing
      acceptance:
        - It names sources
      dependsOn: []
      tags:
        - tier:critical
      notes: ""
      state: assigned
      assignee: robot-writer
      attempt: a1
      tier: critical
      path: 10-projects/PRJ-001-guide/tasks/TASK-001-notes
      output: 10-projects/PRJ-001-guide/tasks/TASK-001-notes/output/
- command: next --as robot-writer
  exitCode: 0
  output:
    feature:
      id: PRJ-001-guide/TASK-001-notes
      description: Collect notes
      module: PRJ-001-guide
      priority: 1
      status: failing
      acceptance:
        - It names sources
      dependsOn: []
      tags:
        - tier:critical
      notes: ""
      state: working
      assignee: robot-writer
      attempt: a1
      tier: critical
      path: 10-projects/PRJ-001-guide/tasks/TASK-001-notes
      output: 10-projects/PRJ-001-guide/tasks/TASK-001-notes/output/
    resumed: false
    notes:
      - <text>
    cwd: <sandbox>/shop
    events: []
    warnings: []
- command: note 'Found two' --as robot-writer
  exitCode: 0
  output:
    feature: PRJ-001-guide/TASK-001-notes
    text: Found two
- command: context --as robot-writer
  exitCode: 0
  output:
    text: <text>
    leftOut: []
    budget: 9000
    workstream: null
- command: submit notes -n 'Three sources' --as robot-writer
  exitCode: 0
  output:
    feature:
      id: PRJ-001-guide/TASK-001-notes
      description: Collect notes
      module: PRJ-001-guide
      priority: 1
      status: needs_review
      acceptance:
        - It names sources
      dependsOn: []
      tags:
        - tier:critical
      notes: ""
      state: done
      assignee: robot-writer
      attempt: a1
      tier: critical
      path: 10-projects/PRJ-001-guide/tasks/TASK-001-notes
      output: 10-projects/PRJ-001-guide/tasks/TASK-001-notes/output/
    warnings: []
- command: check notes --as robot-auditor
  exitCode: 0
  output:
    feature:
      id: PRJ-001-guide/TASK-001-notes
      state: done
      assignee: robot-writer
    report: 10-projects/PRJ-001-guide/tasks/TASK-001-notes/logs/verification-report-<date>.md
    receipt: 10-projects/PRJ-001-guide/tasks/TASK-001-notes/logs/receipt-1ae117f1c5a9616c.pending.json
    awaitsApproval: true
    outcome: passed
    tree: ef471c5d159554c6
    leftOut: []
    newByProducts: []
    findings: []
    explanation: null
    approval: null
    replay: null
    redProof: null
    checks: []
    reviews:
      - reviewer: acme
        vendor: acme
        model: null
        independent: null
        delivery: prompt
        criteria:
          - index: 1
            met: true
            evidence:
              - path: output/notes.md
                line: 1
            reason: <text>
        vetoes: []
        summary: <text>
        durationMs: <number>
        tokens: null
        costUsd: null
    passedOver: []
    files:
      - output/notes.md
- command: done notes --as robot-planner
  exitCode: 1
  output:
    feature:
      id: PRJ-001-guide/TASK-001-notes
      state: done
      assignee: robot-writer
    report: 10-projects/PRJ-001-guide/tasks/TASK-001-notes/logs/verification-report-<date>.md
    receipt: null
    awaitsApproval: true
    verified: false
    outcome: refused
    step: record
    reasons:
      - <text>
    remedy: <text>
    tree: ef471c5d159554c6
    leftOut: []
    newByProducts: []
    findings: []
    explanation: null
    approval: null
    replay: null
    redProof: null
    checks: []
    reviews:
      - reviewer: acme
        vendor: acme
        model: null
        independent: null
        delivery: prompt
        criteria:
          - index: 1
            met: true
            evidence:
              - path: output/notes.md
                line: 1
            reason: <text>
        vetoes: []
        summary: <text>
        durationMs: <number>
        tokens: null
        costUsd: null
    passedOver: []
    files:
      - output/notes.md
- command: approve notes
  exitCode: 0
  output:
    feature:
      id: PRJ-001-guide/TASK-001-notes
      state: done
      assignee: robot-writer
    report: null
    receipt: null
    awaitsApproval: false
    outcome: passed
    tree: ef471c5d159554c6
    leftOut: []
    newByProducts: []
    findings: []
    explanation: null
    approval:
      by: Test
      at: <time>
      tree: ef471c5d159554c6
      terms: 73f26cfdb29547c0
    replay: null
    redProof: null
    checks: []
    reviews: []
    passedOver: []
    files:
      - output/notes.md
- command: done notes --as robot-planner
  exitCode: 0
  output:
    feature:
      id: PRJ-001-guide/TASK-001-notes
      state: archived
      assignee: robot-writer
    report: 10-projects/PRJ-001-guide/tasks/TASK-001-notes/logs/verification-report-<date>.md
    receipt: 10-projects/PRJ-001-guide/tasks/TASK-001-notes/logs/receipt-1ae117f1c5a9616c.json
    awaitsApproval: false
    verified: true
    outcome: passed
    tree: ef471c5d159554c6
    leftOut: []
    newByProducts: []
    findings: []
    explanation: null
    approval:
      by: Test
      at: <time>
      tree: ef471c5d159554c6
      terms: 73f26cfdb29547c0
    replay: null
    redProof: null
    checks: []
    reviews:
      - reviewer: acme
        vendor: acme
        model: null
        independent: null
        delivery: prompt
        criteria:
          - index: 1
            met: true
            evidence:
              - path: output/notes.md
                line: 1
            reason: <text>
        vetoes: []
        summary: <text>
        durationMs: <number>
        tokens: null
        costUsd: null
    passedOver: []
    files:
      - output/notes.md
- command: assign index --auto
  exitCode: 0
  output:
    feature:
      id: PRJ-001-guide/TASK-002-index
      description: Make an index
      module: PRJ-001-guide
      priority: 2
      status: failing
      acceptance:
        - "run: `test -s output/index.md`"
      dependsOn: []
      tags:
        - tier:light
      notes: ""
      state: assigned
      assignee: robot-writer
      attempt: a1
      tier: light
      path: 10-projects/PRJ-001-guide/tasks/TASK-002-index
      output: 10-projects/PRJ-001-guide/tasks/TASK-002-index/output/
- command: next --as robot-writer
  exitCode: 0
  output:
    feature:
      id: PRJ-001-guide/TASK-002-index
      description: Make an index
      module: PRJ-001-guide
      priority: 2
      status: failing
      acceptance:
        - "run: `test -s output/index.md`"
      dependsOn: []
      tags:
        - tier:light
      notes: ""
      state: working
      assignee: robot-writer
      attempt: a1
      tier: light
      path: 10-projects/PRJ-001-guide/tasks/TASK-002-index
      output: 10-projects/PRJ-001-guide/tasks/TASK-002-index/output/
    resumed: false
    notes:
      - <text>
    cwd: <sandbox>/shop
    events: []
    warnings: []
- command: fail index -r 'No pages' --as robot-writer
  exitCode: 0
  output:
    feature:
      id: PRJ-001-guide/TASK-002-index
      description: Make an index
      module: PRJ-001-guide
      priority: 2
      status: failed
      acceptance:
        - "run: `test -s output/index.md`"
      dependsOn: []
      tags:
        - tier:light
      notes: ""
      state: failed
      assignee: robot-writer
      attempt: a1
      tier: light
      path: 10-projects/PRJ-001-guide/tasks/TASK-002-index
      output: 10-projects/PRJ-001-guide/tasks/TASK-002-index/output/
- command: status
  exitCode: 0
  output:
    goal: ""
    updatedAt: <time>
    summary: <text>
    stats:
      passing: 1
      verified: 1
      claimed: 0
      failing: 0
      failed: 1
      needsReview: 0
      blocked: 0
      deprecated: 0
      total: 2
    completion: 50
    recentActivity:
      - timestamp: <time>
        type: STEP
        feature: PRJ-001-guide/TASK-001-notes
        summary: <text>
      - timestamp: <time>
        type: STEP
        feature: PRJ-001-guide/TASK-002-index
        summary: <text>
    nextFeature:
      id: PRJ-001-guide/TASK-002-index
      description: Make an index
      status: failed
      move: assign
    pending:
      - id: PRJ-001-guide/TASK-002-index
        move: assign
        detail: <text>
        assignee: robot-writer
    next: <text>
    problems: []
    warnings: []
- command: deprecate index -r 'Not wanted'
  exitCode: 0
  output:
    feature:
      id: PRJ-001-guide/TASK-002-index
      description: Make an index
      module: PRJ-001-guide
      priority: 2
      status: deprecated
      acceptance:
        - "run: `test -s output/index.md`"
      dependsOn: []
      tags:
        - tier:light
      notes: ""
      state: archived
      assignee: robot-writer
      attempt: a1
      tier: light
      path: 10-projects/PRJ-001-guide/tasks/TASK-002-index
      output: 10-projects/PRJ-001-guide/tasks/TASK-002-index/output/
- command: run
  exitCode: 0
  output:
    events:
      - type: start
        implementer: builder
        reviewers:
          - acme
        workers: 1
        features: 1
        target: the board
        caps:
          attempts: 3
          failuresInARow: 3
          maxTimeSeconds: 36000
          maxFeatures: null
          maxCostUsd: null
          maxTokens: null
        onBoard: true
      - type: claimed
        worker: 1
        feature: PRJ-001-guide/TASK-003-cover
        description: Draw a cover
      - type: step
        worker: 1
        feature: PRJ-001-guide/TASK-003-cover
        attempt: 1
        step: implement
        message: <text>
      - type: step
        worker: 1
        feature: PRJ-001-guide/TASK-003-cover
        attempt: 1
        step: gate
        message: <text>
      - type: ended
        worker: 1
        spent:
          tokens: null
          costUsd: null
          calls: 1
          callsOfUnknownCost: 1
        feature: PRJ-001-guide/TASK-003-cover
        outcome: verified
        attempts: 1
        commit: null
        reason: null
        parked: null
      - type: summary
        stopped: complete
        dryRun: false
        error: null
        endings:
          - feature: PRJ-001-guide/TASK-003-cover
            outcome: verified
            attempts: 1
            commit: null
            reason: null
            parked: null
        remaining: 0
        waiting: []
        spent:
          tokens: null
          costUsd: null
          calls: 1
          callsOfUnknownCost: 1
        durationMs: <number>
        onBoard: true
- command: list
  exitCode: 0
  output:
    features:
      - id: PRJ-001-guide/TASK-001-notes
        description: Collect notes
        module: PRJ-001-guide
        priority: 1
        status: passing
        acceptance:
          - It names sources
        dependsOn: []
        tags:
          - tier:critical
        notes: ""
        tier: critical
        verified: true
        state: archived
        standing: verified
        assignee: robot-writer
        attempt: null
        folder: 10-projects/PRJ-001-guide/tasks/TASK-001-notes
      - id: PRJ-001-guide/TASK-002-index
        description: Make an index
        module: PRJ-001-guide
        priority: 2
        status: deprecated
        acceptance:
          - "run: `test -s output/index.md`"
        dependsOn: []
        tags:
          - tier:light
        notes: ""
        tier: light
        verified: false
        state: archived
        standing: cancelled
        assignee: robot-writer
        attempt: null
        folder: 10-projects/PRJ-001-guide/tasks/TASK-002-index
      - id: PRJ-001-guide/TASK-003-cover
        description: Draw a cover
        module: PRJ-001-guide
        priority: 2
        status: passing
        acceptance:
          - "run: `test -s output/cover.md`"
        dependsOn: []
        tags:
          - tier:light
        notes: ""
        tier: light
        verified: true
        state: archived
        standing: verified
        assignee: robot-writer
        attempt: null
        folder: 10-projects/PRJ-001-guide/tasks/TASK-003-cover
    warnings: []
- command: show notes
  exitCode: 0
  output:
    feature:
      id: PRJ-001-guide/TASK-001-notes
      description: Collect notes
      module: PRJ-001-guide
      priority: 1
      status: passing
      acceptance:
        - It names sources
      dependsOn: []
      tags:
        - tier:critical
      notes: ""
      tier: critical
      verified: true
      state: archived
      standing: verified
      assignee: robot-writer
      attempt: null
      folder: 10-projects/PRJ-001-guide/tasks/TASK-001-notes
    dependants: []
    pending: null
    report:
      name: logs/verification-report-<date>.md
      result: passed
      auditor: robot-auditor
      isCurrent: true
      writtenMs: <number>
      remarks:
        - Read it all.
    conclusion:
      - Three sources
    next: <text>
- command: team list
  exitCode: 0
  output:
    root: <sandbox>/shop
    members:
      - name: robot-auditor
        role: auditor
        writes: []
        reads: []
        path: 20-robots/robot-auditor
        card: {}
        lastOutput: null
      - name: robot-planner
        role: planner
        writes: []
        reads: []
        path: 20-robots/robot-planner
        card: {}
        lastOutput: null
      - name: robot-writer
        role: executor
        writes: []
        reads: []
        path: 20-robots/robot-writer
        card: {}
        lastOutput: null
- command: verify
  exitCode: 0
  output:
    outcome: passed
    features: 2
    ids:
      - PRJ-001-guide/TASK-001-notes
      - PRJ-001-guide/TASK-003-cover
    verified: 2
    claimed: 0
    reviewsOnTrust: 1
    checks:
      - name: PRJ-001-guide/TASK-003-cover criterion 1
        command: test -s output/cover.md
        durationMs: <number>
        tests: null
        green: true
    checksLeftOut: false
    range: null
    reviewed: []
    faults: []
    marked: []
    onBoard: true
- command: doctor
  exitCode: 0
  output:
    findings: []
- command: report ../report.html
  exitCode: 0
  output:
    file: <sandbox>/report.html
    warnings: []
    states:
      failed: 0
      blocked: 0
      approval: 0
      review: 0
      merge: 0
      claimed: 0
      working: 0
      open: 0
      verified: 2
      dropped: 1
    needs: []
- command: block notes -r 'Too late'
  exitCode: 2
  output:
    error: <text>
    remedy: <text>
    exitCode: 2
