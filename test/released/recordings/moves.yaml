# What foreman 0.10.8 did. Written by record.mjs: do not edit.
- command: add --from - --dry-run
  exitCode: 0
  output:
    added:
      - id: d
        description: Write d
        module: d
        priority: 13
        status: failing
        acceptance:
          - "run: `test -s d.txt`"
        dependsOn: []
        tags:
          - tier:light
        notes: ""
    kept: []
    split: null
    dryRun: true
    warnings: []
- command: edit b --description 'Write more' --priority 5 --tag late
  exitCode: 0
  output:
    feature:
      id: b
      description: Write more
      module: b
      priority: 5
      status: failing
      acceptance:
        - "run: `test -s b.txt`"
      dependsOn:
        - a
      tags:
        - tier:light
        - late
      notes: ""
      version: 1
    warnings: []
- command: edit a --depends b
  exitCode: 2
  output:
    error: <text>
    remedy: <text>
    exitCode: 2
- command: show nothing
  exitCode: 2
  output:
    error: <text>
    remedy: <text>
    exitCode: 2
- command: block a -r 'No key'
  exitCode: 0
  output:
    feature:
      id: a
      description: Write a
      module: a
      priority: 10
      status: blocked
      acceptance:
        - "run: `test -s a.txt`"
      dependsOn: []
      tags:
        - tier:light
      notes: <text>
      version: 1
    from: failing
    workLeft: false
    dependants:
      - b
    parked: null
- command: fail c -r 'Too hard'
  exitCode: 0
  output:
    feature:
      id: c
      description: Write c
      module: c
      priority: 12
      status: failed
      acceptance:
        - "run: `test -s c.txt`"
      dependsOn: []
      tags:
        - tier:light
      notes: <text>
      version: 1
    from: failing
    workLeft: false
    dependants: []
    parked: null
- command: next
  exitCode: 4
  output:
    complete: false
    waiting:
      - id: a
        reason: blocked
        detail: <text>
        by: []
      - id: c
        reason: failed
        detail: <text>
        by: []
      - id: b
        reason: dependencies
        detail: <text>
        by:
          - a
    waitingTotal: 3
    stats:
      passing: 0
      verified: 0
      claimed: 0
      failing: 1
      failed: 1
      needsReview: 0
      blocked: 1
      deprecated: 0
      total: 3
    completion: 0
    cwd: <sandbox>/shop
    problems: []
- command: deprecate b -r 'Not wanted'
  exitCode: 0
  output:
    feature:
      id: b
      description: Write more
      module: b
      priority: 5
      status: deprecated
      acceptance:
        - "run: `test -s b.txt`"
      dependsOn:
        - a
      tags:
        - tier:light
        - late
      notes: <text>
      version: 1
    from: failing
    workLeft: false
    dependants: []
    parked: null
- command: reopen a
  exitCode: 0
  output:
    feature:
      id: a
      description: Write a
      module: a
      priority: 10
      status: failing
      acceptance:
        - "run: `test -s a.txt`"
      dependsOn: []
      tags:
        - tier:light
      notes: <text>
      version: 1
    from: blocked
    workLeft: false
    dependants: []
    parked: null
- command: next a --check
  exitCode: 0
  output:
    feature:
      id: a
      description: Write a
      module: a
      priority: 10
      status: failing
      acceptance:
        - "run: `test -s a.txt`"
      dependsOn: []
      tags:
        - tier:light
      notes: <text>
      version: 1
      tier: light
    stats:
      passing: 0
      verified: 0
      claimed: 0
      failing: 1
      failed: 1
      needsReview: 0
      blocked: 0
      deprecated: 1
      total: 3
    completion: 0
    cwd: <sandbox>/shop
    problems: []
    tddGuidance: null
    tdd: recommended
    tests: null
    resumed: false
    branch: null
    goal: A shop
    checks: {}
    lastRefusal: null
    corrections: []
    warnings:
      - <text>
- command: release
  exitCode: 0
  output:
    released:
      feature: a
      holder: the working tree <sandbox>/shop
      mine: true
    workLeft: false
    parked: null
- command: done
  exitCode: 1
  output:
    feature:
      id: a
      status: failing
    outcome: refused
    step: snapshot
    reasons:
      - <text>
    remedy: <text>
    tree: <git id>
    leftOut: []
    newByProducts: []
    findings: []
    explanation: null
    approval: null
    replay: null
    redProof: null
    checks: []
    reviews: []
    passedOver: []
    files:
      - a.txt
    commit: null
- command: approve a
  exitCode: 1
  output:
    error: <text>
    remedy: <text>
    exitCode: 1
- command: approve a
  exitCode: 0
  output:
    feature:
      id: a
      status: failing
    outcome: passed
    tree: <git id>
    leftOut: []
    newByProducts: []
    findings: []
    explanation: null
    approval:
      by: Test
      at: <time>
      tree: <git id>
      terms: 55d0dc8b747e3e52
    replay: null
    redProof:
      result: skipped
      detail: <text>
    checks:
      - name: criterion 1
        command: test -s a.txt
        durationMs: <number>
        tests: null
    reviews: []
    passedOver: []
    files:
      - a.txt
- command: done --no-commit
  exitCode: 0
  output:
    feature:
      id: a
      status: passing
    outcome: passed
    tree: <git id>
    leftOut: []
    newByProducts: []
    findings: []
    explanation: null
    approval:
      by: Test
      at: <time>
      tree: <git id>
      terms: 55d0dc8b747e3e52
    replay: null
    redProof:
      result: skipped
      detail: <text>
    checks:
      - name: criterion 1
        command: test -s a.txt
        durationMs: <number>
        tests: null
    reviews: []
    passedOver: []
    files:
      - a.txt
    commit: null
    receipt: ai/receipts/a.ac8d8342.102de281caa8d202.json
- command: verify
  exitCode: 1
  output:
    outcome: refused
    features: 2
    ids:
      - a
      - c
    verified: 1
    claimed: 1
    reviewsOnTrust: 0
    checks:
      - name: a criterion 1
        command: test -s a.txt
        durationMs: <number>
        tests: null
        green: true
      - name: c criterion 1
        command: test -s c.txt
        durationMs: <number>
        tests: null
        green: true
    checksLeftOut: false
    range: null
    reviewed: []
    faults:
      - kind: claimed
        features:
          - c
        message: <text>
        remedy: <text>
    marked: []
- command: doctor --strict
  exitCode: 1
  output:
    findings:
      - kind: claimed
        severity: warning
        path: ai/feature_list.json
        message: <text>
        remedy: <text>
- command: done --claimed
  exitCode: 0
  output:
    verified:
      - c
    fell: []
    left: []
    commit: <git id>
    warnings: []
- command: next
  exitCode: 0
  output:
    complete: true
    message: <text>
    stats:
      passing: 2
      verified: 2
      claimed: 0
      failing: 0
      failed: 0
      needsReview: 0
      blocked: 0
      deprecated: 1
      total: 3
    completion: 100
    cwd: <sandbox>/shop
    problems: []
- command: next d --worktree
  exitCode: 0
  output:
    feature:
      id: d
      description: Write d
      module: d
      priority: 13
      status: failing
      acceptance:
        - "run: `test -s d.txt`"
      dependsOn: []
      tags:
        - tier:light
      notes: null
      version: 1
      tier: light
    stats:
      passing: 2
      verified: 2
      claimed: 0
      failing: 2
      failed: 0
      needsReview: 0
      blocked: 0
      deprecated: 1
      total: 5
    completion: 50
    cwd: <sandbox>/home/.cache/foreman/shop-<hash>/work-<hash>
    problems: []
    tddGuidance: null
    tdd: recommended
    tests: null
    resumed: false
    branch: null
    goal: A shop
    checks: {}
    lastRefusal: null
    corrections: []
    warnings: []
- command: done -C <sandbox>/home/.cache/foreman/shop-<hash>/work-<hash>
  exitCode: 0
  output:
    feature:
      id: d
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
    checks:
      - name: criterion 1
        command: test -s d.txt
        durationMs: <number>
        tests: null
    reviews: []
    passedOver: []
    files:
      - d.txt
    commit: <git id>
    receipt: ai/receipts/d.3fa5834d.581704bb0c1fa2e1.json
    landedOn: main
- command: next e --branch
  exitCode: 0
  output:
    feature:
      id: e
      description: Write e
      module: e
      priority: 14
      status: failing
      acceptance:
        - "run: `test -s e.txt`"
      dependsOn: []
      tags:
        - tier:light
      notes: null
      version: 1
      tier: light
    stats:
      passing: 3
      verified: 3
      claimed: 0
      failing: 1
      failed: 0
      needsReview: 0
      blocked: 0
      deprecated: 1
      total: 5
    completion: 75
    cwd: <sandbox>/shop
    problems: []
    tddGuidance: null
    tdd: recommended
    tests: null
    resumed: false
    branch: feature/e
    goal: A shop
    checks: {}
    lastRefusal: null
    corrections: []
    warnings: []
- command: done
  exitCode: 0
  output:
    feature:
      id: e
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
    checks:
      - name: criterion 1
        command: test -s e.txt
        durationMs: <number>
        tests: null
    reviews: []
    passedOver: []
    files:
      - e.txt
    commit: <git id>
    receipt: ai/receipts/e.8c8656c5.514569ca59296364.json
    toMerge:
      branch: feature/e
      into: main
      remote: null
- command: status
  exitCode: 0
  output:
    goal: A shop
    updatedAt: <time>
    stats:
      passing: 4
      verified: 4
      claimed: 0
      failing: 0
      failed: 0
      needsReview: 0
      blocked: 0
      deprecated: 1
      total: 5
    completion: 100
    recentActivity:
      - summary: <text>
        timestamp: <time>
        type: STEP
        feature: a
        status: passing
        tests: test -s a.txt
      - summary: <text>
        timestamp: <time>
        type: STEP
        feature: c
        status: passing
        tests: test -s c.txt
      - summary: <text>
        timestamp: <time>
        type: REPLAN
        note: d, e
      - summary: <text>
        timestamp: <time>
        type: STEP
        feature: d
        status: passing
        tests: test -s d.txt
      - summary: <text>
        timestamp: <time>
        type: STEP
        feature: e
        status: passing
        tests: test -s e.txt
    nextFeature: null
    claims: []
    awaitingMerge:
      - id: e
        status: passing
        branch: feature/e
    waiting:
      - id: e
        reason: awaiting-merge
        detail: <text>
        by:
          - feature/e
    problems: []
    warnings: []
