# What foreman 0.10.8 did. Written by record.mjs: do not edit.
- command: add TASK-003 'Print the menu' --accept 'It is printed'
  exitCode: 0
  output:
    feature:
      id: TASK-003
      description: Print the menu
      module: board
      priority: 3
      status: failing
      acceptance:
        - It is printed
      dependsOn: []
      tags: []
      notes: ""
      version: 1
    warnings: []
- command: edit TASK-003 --priority 1
  exitCode: 2
  output:
    error: <text>
    remedy: <text>
    exitCode: 2
- command: block TASK-003 -r 'No paper'
  exitCode: 0
  output:
    feature:
      id: TASK-003
      description: Print the menu
      module: board
      priority: 3
      status: blocked
      acceptance:
        - It is printed
      dependsOn: []
      tags: []
      notes: <text>
      version: 1
    from: failing
    workLeft: false
    dependants: []
    parked: null
- command: next --as baker
  exitCode: 0
  output:
    feature:
      id: TASK-001
      description: Write the menu
      module: board
      priority: 3
      status: failing
      acceptance:
        - The menu names a cake
      dependsOn: []
      tags: []
      notes: null
      version: 1
      tier: standard
    stats:
      passing: 0
      verified: 0
      claimed: 0
      failing: 2
      failed: 0
      needsReview: 0
      blocked: 1
      deprecated: 0
      total: 3
    completion: 0
    cwd: <sandbox>/shop
    problems: []
    tddGuidance: null
    tdd: recommended
    tests: null
    resumed: false
    branch: null
    goal: bakery
    checks: {}
    lastRefusal: null
    corrections: []
    warnings: []
- command: done --as baker
  exitCode: 0
  output:
    feature:
      id: TASK-001
      status: passing
    outcome: passed
    tree: <git id>
    leftOut: []
    newByProducts: []
    findings: []
    explanation: null
    approval: null
    replay: null
    redProof:
      result: skipped
      detail: <text>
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
              - path: README.md
                line: 1
            reason: <text>
        vetoes: []
        summary: <text>
        durationMs: <number>
        tokens: null
        costUsd: null
    passedOver: []
    files:
      - menu.txt
    commit: <git id>
    receipt: ai/receipts/task-001.ab9c9e55.d1e59bf0473fb150.json
- command: guard --base HEAD~1
  exitCode: 0
  output:
    files: 1
    findings: []
- command: status
  exitCode: 0
  output:
    goal: bakery
    updatedAt: null
    stats:
      passing: 1
      verified: 1
      claimed: 0
      failing: 1
      failed: 0
      needsReview: 0
      blocked: 1
      deprecated: 0
      total: 3
    completion: 33
    recentActivity:
      - summary: <text>
        timestamp: <time>
        type: CHANGE
        feature: TASK-003
        action: add
      - summary: <text>
        timestamp: <time>
        type: CHANGE
        feature: TASK-003
        status: blocked
        action: block
        reason: No paper
      - summary: <text>
        timestamp: <time>
        type: STEP
        feature: TASK-001
        status: passing
    nextFeature:
      id: TASK-002
      description: Price the menu
      status: failing
    claims: []
    awaitingMerge: []
    waiting: []
    problems: []
    warnings: []
- command: list
  exitCode: 0
  output:
    features:
      - id: TASK-001
        description: Write the menu
        module: board
        priority: 3
        status: passing
        acceptance:
          - The menu names a cake
        dependsOn: []
        tags: []
        notes: ""
        version: 1
        tier: standard
        verified: true
        awaitingMerge: null
      - id: TASK-002
        description: Price the menu
        module: board
        priority: 3
        status: failing
        acceptance:
          - The menu has prices
        dependsOn:
          - TASK-001
        tags: []
        notes: ""
        version: 1
        tier: standard
        verified: false
        awaitingMerge: null
      - id: TASK-003
        description: Print the menu
        module: board
        priority: 3
        status: blocked
        acceptance:
          - It is printed
        dependsOn: []
        tags: []
        notes: <text>
        version: 1
        tier: standard
        verified: false
        awaitingMerge: null
    problems: []
- command: verify
  exitCode: 0
  output:
    outcome: passed
    features: 1
    ids:
      - TASK-001
    verified: 1
    claimed: 0
    reviewsOnTrust: 1
    checks: []
    checksLeftOut: false
    range: null
    reviewed: []
    faults: []
    marked: []
