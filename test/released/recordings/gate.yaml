# What foreman 0.10.8 did. Written by record.mjs: do not edit.
- command: add cart.total 'Add up the cart' --accept 'Prices are added' --run 'test -f src/cart.js' --tag money
  exitCode: 0
  output:
    feature:
      id: cart.total
      description: Add up the cart
      module: cart
      priority: 10
      status: failing
      acceptance:
        - Prices are added
        - "run: `test -f src/cart.js`"
      dependsOn: []
      tags:
        - money
      notes: ""
      version: 1
    warnings: []
- command: add cart.tax 'Add tax' --depends cart.total --tier critical --priority 20
  exitCode: 0
  output:
    feature:
      id: cart.tax
      description: Add tax
      module: cart
      priority: 20
      status: failing
      acceptance:
        - Add tax
      dependsOn:
        - cart.total
      tags:
        - tier:critical
      notes: ""
      version: 1
    warnings:
      - <text>
- command: next
  exitCode: 0
  output:
    feature:
      id: cart.total
      description: Add up the cart
      module: cart
      priority: 10
      status: failing
      acceptance:
        - Prices are added
        - "run: `test -f src/cart.js`"
      dependsOn: []
      tags:
        - money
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
      blocked: 0
      deprecated: 0
      total: 2
    completion: 0
    cwd: <sandbox>/shop
    problems: []
    tddGuidance: null
    tdd: recommended
    tests:
      pattern: test/<name>.test.js
      example: test/count.test.js
    resumed: false
    branch: null
    goal: A shop
    checks:
      test: node --test
    lastRefusal: null
    corrections: []
    warnings: []
- command: next cart.total --as bob
  exitCode: 4
  output:
    complete: false
    waiting:
      - id: cart.total
        reason: taken
        detail: <text>
        by:
          - ann
    waitingTotal: 1
    stats:
      passing: 0
      verified: 0
      claimed: 0
      failing: 2
      failed: 0
      needsReview: 0
      blocked: 0
      deprecated: 0
      total: 2
    completion: 0
    cwd: <sandbox>/shop
    problems: []
- command: next --as bob
  exitCode: 4
  output:
    complete: false
    waiting:
      - id: cart.total
        reason: taken
        detail: <text>
        by:
          - ann
      - id: cart.tax
        reason: dependencies
        detail: <text>
        by:
          - cart.total
    waitingTotal: 2
    stats:
      passing: 0
      verified: 0
      claimed: 0
      failing: 2
      failed: 0
      needsReview: 0
      blocked: 0
      deprecated: 0
      total: 2
    completion: 0
    cwd: <sandbox>/shop
    problems: []
- command: hook session-start
  exitCode: 0
  output:
    hookSpecificOutput:
      hookEventName: SessionStart
      additionalContext: <text>
- command: hook pre-tool-use
  exitCode: 0
  output:
    hookSpecificOutput:
      hookEventName: PreToolUse
      permissionDecision: deny
      permissionDecisionReason: <text>
- command: hook pre-tool-use
  exitCode: 0
  output: null
- command: hook stop
  exitCode: 0
  output:
    decision: block
    reason: <text>
- command: note 'Half done' --as ann
  exitCode: 0
  output:
    feature: cart.total
    text: Half done
- command: check --as ann
  exitCode: 1
  output:
    feature:
      id: cart.total
      status: failing
    outcome: refused
    step: checks
    reasons:
      - <text>
    tail: <text>
    log: <sandbox>/shop/.git/foreman/<file>
    remedy: <text>
    tree: <git id>
    leftOut: []
    newByProducts: []
    findings: []
    explanation: null
    approval: null
    replay: null
    redProof: null
    checks:
      - name: test
        command: node --test
        durationMs: <number>
        tests:
          runner: node:test
          passed: 1
          failed: 1
          skipped: 0
    reviews: []
    passedOver: []
    files:
      - src/cart.js
      - test/total.test.js
- command: show cart.total
  exitCode: 0
  output:
    feature:
      id: cart.total
      description: Add up the cart
      module: cart
      priority: 10
      status: failing
      acceptance:
        - Prices are added
        - "run: `test -f src/cart.js`"
      dependsOn: []
      tags:
        - money
      notes: <text>
      version: 1
      tier: standard
      verified: false
      awaitingMerge: null
    dependants:
      - cart.tax
    claim:
      project: ""
      feature: cart.total
      agent: ann
      tree: .
      folder: <sandbox>/shop
      since: <time>
      touched: <time>
      conversation: one
      reminded: one
      noted: false
    lastRefusal:
      at: <time>
      step: checks
      reasons:
        - <text>
    receipt: null
    receiptFile: null
    history: []
- command: status
  exitCode: 0
  output:
    goal: A shop
    updatedAt: <time>
    stats:
      passing: 0
      verified: 0
      claimed: 0
      failing: 2
      failed: 0
      needsReview: 0
      blocked: 0
      deprecated: 0
      total: 2
    completion: 0
    recentActivity:
      - summary: <text>
        timestamp: <time>
        type: INIT
        goal: A shop
        note: features=0
      - summary: <text>
        timestamp: <time>
        type: CHANGE
        feature: cart.total
        action: add
      - summary: <text>
        timestamp: <time>
        type: CHANGE
        feature: cart.tax
        action: add
      - summary: Half done
        timestamp: <time>
        type: CHANGE
        feature: cart.total
        action: note
    nextFeature: null
    claims:
      - feature: cart.total
        agent: ann
        folder: <sandbox>/shop
        since: <time>
        mine: false
    awaitingMerge: []
    waiting:
      - id: cart.total
        reason: taken
        detail: <text>
        by:
          - ann
      - id: cart.tax
        reason: dependencies
        detail: <text>
        by:
          - cart.total
    problems: []
    warnings: []
- command: guard
  exitCode: 1
  output:
    files: 3
    findings:
      - kind: tests-skipped
        severity: block
        path: test/count.test.js
        line: 5
        message: <text>
- command: done --as ann
  exitCode: 1
  output:
    feature:
      id: cart.total
      status: failing
    outcome: refused
    step: guard
    reasons:
      - <text>
    remedy: <text>
    tree: <git id>
    leftOut: []
    newByProducts: []
    findings:
      - kind: tests-skipped
        severity: block
        path: test/count.test.js
        line: 5
        message: <text>
    explanation: null
    approval: null
    replay: null
    redProof: null
    checks: []
    reviews: []
    passedOver: []
    files:
      - src/cart.js
      - test/count.test.js
      - test/total.test.js
    commit: null
- command: done --skip-checks
  exitCode: 2
  output:
    error: <text>
    remedy: <text>
    exitCode: 2
- command: done --as ann
  exitCode: 3
  output:
    feature:
      id: cart.total
      status: failing
    outcome: unverified
    step: review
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
    redProof:
      result: red
      detail: <text>
    checks:
      - name: test
        command: node --test
        durationMs: <number>
        tests:
          runner: node:test
          passed: 2
          failed: 0
          skipped: 0
      - name: criterion 2
        command: test -f src/cart.js
        durationMs: <number>
        tests: null
    reviews: []
    passedOver:
      - reviewer: acme
        why: unreadable
        detail: <text>
    files:
      - src/cart.js
      - test/total.test.js
    commit: null
- command: done --as ann --full --no-loop
  exitCode: 1
  output:
    feature:
      id: cart.total
      status: failing
    outcome: refused
    step: review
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
    redProof:
      result: red
      detail: <text>
    checks:
      - name: test
        command: node --test
        durationMs: <number>
        tests:
          runner: node:test
          passed: 2
          failed: 0
          skipped: 0
      - name: criterion 2
        command: test -f src/cart.js
        durationMs: <number>
        tests: null
    reviews:
      - reviewer: acme
        vendor: acme
        model: null
        independent: null
        delivery: prompt
        criteria:
          - index: 1
            met: false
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
      - src/cart.js
      - test/total.test.js
    commit: null
- command: "done --as ann -m 'feat: add prices' -n 'Uses reduce'"
  exitCode: 0
  output:
    feature:
      id: cart.total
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
      result: red
      detail: <text>
    checks:
      - name: test
        command: node --test
        durationMs: <number>
        tests:
          runner: node:test
          passed: 2
          failed: 0
          skipped: 0
      - name: criterion 2
        command: test -f src/cart.js
        durationMs: <number>
        tests: null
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
      - README.md
      - src/cart.js
      - test/total.test.js
    commit: <git id>
    receipt: ai/receipts/cart-total.e6af643f.d8f809f3420b05c8.json
- command: done cart.total
  exitCode: 0
  output:
    feature:
      id: cart.total
      status: passing
    outcome: passed
    alreadyVerified: true
    commit: null
- command: show cart.total
  exitCode: 0
  output:
    feature:
      id: cart.total
      description: Add up the cart
      module: cart
      priority: 10
      status: passing
      acceptance:
        - Prices are added
        - "run: `test -f src/cart.js`"
      dependsOn: []
      tags:
        - money
      notes: <text>
      version: 1
      tier: standard
      verified: true
      awaitingMerge: null
    dependants:
      - cart.tax
    claim: null
    lastRefusal: null
    receipt:
      version: 1
      feature: cart.total
      description: Add up the cart
      verifiedAt: <time>
      tier: standard
      criteria:
        - text: Prices are added
          judgedBy: reviewer
        - text: "run: `test -f src/cart.js`"
          judgedBy: command
      tree: <git id>
      files:
        README.md: <git id>
        src/cart.js: <git id>
        test/total.test.js: <git id>
      leftOut: []
      checks:
        - name: test
          command: node --test
          durationMs: <number>
          tests:
            runner: node:test
            passed: 2
            failed: 0
            skipped: 0
        - name: criterion 2
          command: test -f src/cart.js
          durationMs: <number>
          tests: null
      findings: []
      explanation: null
      approval: null
      replay: null
      redProof:
        result: red
        detail: <text>
      implementer:
        agent: ann
        vendors: []
      independent: null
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
      attempts: 4
    receiptFile: ai/receipts/cart-total.e6af643f.d8f809f3420b05c8.json
    history: []
- command: list
  exitCode: 0
  output:
    features:
      - id: cart.total
        description: Add up the cart
        module: cart
        priority: 10
        status: passing
        acceptance:
          - Prices are added
          - "run: `test -f src/cart.js`"
        dependsOn: []
        tags:
          - money
        notes: <text>
        version: 1
        tier: standard
        verified: true
        awaitingMerge: null
      - id: cart.tax
        description: Add tax
        module: cart
        priority: 20
        status: failing
        acceptance:
          - Add tax
        dependsOn:
          - cart.total
        tags:
          - tier:critical
        notes: ""
        version: 1
        tier: critical
        verified: false
        awaitingMerge: null
    problems: []
- command: log
  exitCode: 0
  output:
    entries:
      - timestamp: <time>
        type: INIT
        goal: A shop
        note: features=0
        summary: <text>
      - timestamp: <time>
        type: CHANGE
        feature: cart.total
        action: add
        summary: <text>
      - timestamp: <time>
        type: CHANGE
        feature: cart.tax
        action: add
        summary: <text>
      - timestamp: <time>
        type: CHANGE
        feature: cart.total
        action: note
        summary: Half done
      - timestamp: <time>
        type: VERIFY
        feature: cart.total
        action: refused
        summary: <text>
      - timestamp: <time>
        type: VERIFY
        feature: cart.total
        action: refused
        summary: <text>
      - timestamp: <time>
        type: CHANGE
        feature: cart.total
        action: note
        summary: Uses reduce
      - timestamp: <time>
        type: STEP
        feature: cart.total
        status: passing
        tests: node --test; test -f src/cart.js
        summary: <text>
- command: context
  exitCode: 0
  output:
    text: <text>
    leftOut: []
    budget: 9000
    workstream: null
- command: impact cart.total
  exitCode: 0
  output:
    feature: cart.total
    affected:
      - id: cart.tax
        status: failing
        dependsOn:
          - cart.total
        files: []
        reason: <text>
    marked: []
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
      open: 1
      verified: 1
      dropped: 0
    needs: []
- command: verify --base HEAD~1
  exitCode: 0
  output:
    outcome: passed
    features: 1
    ids:
      - cart.total
    verified: 1
    claimed: 0
    reviewsOnTrust: 1
    checks:
      - name: test
        command: node --test
        durationMs: <number>
        tests:
          runner: node:test
          passed: 2
          failed: 0
          skipped: 0
        green: true
      - name: cart.total criterion 2
        command: test -f src/cart.js
        durationMs: <number>
        tests: null
        green: true
    checksLeftOut: false
    range:
      base: <git id>
      from: <git id>
      head: <git id>
      binding: true
      findings: []
      uncommitted: []
    reviewed: []
    faults: []
    marked: []
- command: doctor
  exitCode: 0
  output:
    findings:
      - kind: weak-criteria
        severity: warning
        path: ai/feature_list.json
        message: <text>
        remedy: <text>
- command: verify
  exitCode: 1
  output:
    outcome: refused
    features: 1
    ids:
      - cart.total
    verified: 1
    claimed: 0
    reviewsOnTrust: 1
    checks:
      - name: test
        command: node --test
        durationMs: <number>
        tests:
          runner: node:test
          passed: 2
          failed: 1
          skipped: 0
        green: false
      - name: cart.total criterion 2
        command: test -f src/cart.js
        durationMs: <number>
        tests: null
        green: true
    checksLeftOut: false
    range: null
    reviewed: []
    faults:
      - kind: red
        features: []
        message: <text>
        remedy: <text>
        check: test
        tail: <text>
    marked: []
- command: scan --baseline
  exitCode: 0
  output:
    checks:
      test: node --test
    changed: []
    kept:
      - test
    detection:
      languages:
        - javascript
      checks:
        test: npm test
      affected: {}
      testFramework: node:test
      packageManager: npm
      bootstrap: npm install
      files:
        - package.json
    affected: {}
    baseline:
      knownFailures:
        - rounds
      warnings: []
