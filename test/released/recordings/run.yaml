# What foreman 0.10.8 did. Written by record.mjs: do not edit.
- command: run --attempts none
  exitCode: 2
  output:
    events:
      - type: error
        error: <text>
        remedy: <text>
        exitCode: 2
- command: run --implementer codex
  exitCode: 3
  output:
    events:
      - type: start
        implementer: codex
        reviewers:
          - acme
        workers: 1
        features: 4
        target: main
        caps:
          attempts: 3
          failuresInARow: 3
          maxTimeSeconds: 36000
          maxFeatures: null
          maxCostUsd: null
          maxTokens: null
      - type: summary
        stopped: fatal
        dryRun: false
        error:
          message: <text>
          remedy: <text>
        endings: []
        remaining: 4
        waiting: []
        spent:
          tokens: null
          costUsd: null
          calls: 0
          callsOfUnknownCost: 0
        durationMs: <number>
- command: run --dry-run
  exitCode: 0
  output:
    events:
      - type: start
        implementer: builder
        reviewers:
          - acme
        workers: 1
        features: 4
        target: main
        caps:
          attempts: 3
          failuresInARow: 3
          maxTimeSeconds: 36000
          maxFeatures: null
          maxCostUsd: null
          maxTokens: null
      - type: summary
        stopped: complete
        dryRun: true
        error: null
        endings: []
        remaining: 4
        waiting: []
        spent:
          tokens: null
          costUsd: null
          calls: 0
          callsOfUnknownCost: 0
        durationMs: <number>
- command: run --attempts 1 --max-features 3 --notify 'test -n "$FOREMAN_SUMMARY" && cat > "$HOME/notified"'
  exitCode: 4
  output:
    events:
      - type: start
        implementer: builder
        reviewers:
          - acme
        workers: 1
        features: 4
        target: main
        caps:
          attempts: 1
          failuresInARow: 3
          maxTimeSeconds: 36000
          maxFeatures: 3
          maxCostUsd: null
          maxTokens: null
      - type: claimed
        worker: 1
        feature: a
        description: Write a
      - type: step
        worker: 1
        feature: a
        step: implement
        attempt: 1
        message: <text>
      - type: waiting
        worker: 1
        feature: a
        seconds: 0.1
        why: <text>
      - type: step
        worker: 1
        feature: a
        step: gate
        attempt: 1
        message: <text>
      - type: ended
        worker: 1
        spent:
          tokens: null
          costUsd: null
          calls: 3
          callsOfUnknownCost: 3
        feature: a
        outcome: verified
        attempts: 1
        commit: <git id>
        reason: null
        parked: null
      - type: claimed
        worker: 1
        feature: b
        description: Write b
      - type: step
        worker: 1
        feature: b
        step: implement
        attempt: 1
        message: <text>
      - type: step
        worker: 1
        feature: b
        step: gate
        attempt: 1
        message: <text>
      - type: refused
        worker: 1
        feature: b
        attempt: 1
        reasons:
          - <text>
      - type: ended
        worker: 1
        spent:
          tokens: null
          costUsd: null
          calls: 4
          callsOfUnknownCost: 4
        feature: b
        outcome: failed
        attempts: 1
        commit: null
        reason: <text>
        parked: foreman/parked/b-<time in digits>
      - type: claimed
        worker: 1
        feature: c
        description: Write c
      - type: step
        worker: 1
        feature: c
        step: implement
        attempt: 1
        message: <text>
      - type: ended
        worker: 1
        spent:
          tokens: null
          costUsd: null
          calls: 5
          callsOfUnknownCost: 5
        feature: c
        outcome: blocked
        attempts: 1
        commit: null
        reason: <text>
        parked: null
      - type: summary
        stopped: max-features
        dryRun: false
        error: null
        endings:
          - feature: a
            outcome: verified
            attempts: 1
            commit: <git id>
            reason: null
            parked: null
          - feature: b
            outcome: failed
            attempts: 1
            commit: null
            reason: <text>
            parked: foreman/parked/b-<time in digits>
          - feature: c
            outcome: blocked
            attempts: 1
            commit: null
            reason: <text>
            parked: null
        remaining: 3
        waiting:
          - id: b
            reason: failed
            detail: <text>
            by: []
          - id: c
            reason: blocked
            detail: <text>
            by: []
        spent:
          tokens: null
          costUsd: null
          calls: 5
          callsOfUnknownCost: 5
        durationMs: <number>
- command: run d --parallel 2
  exitCode: 0
  output:
    events:
      - type: start
        implementer: builder
        reviewers:
          - acme
        workers: 2
        features: 1
        target: main
        caps:
          attempts: 3
          failuresInARow: 3
          maxTimeSeconds: 36000
          maxFeatures: null
          maxCostUsd: null
          maxTokens: null
      - type: claimed
        worker: 1
        feature: d
        description: Write d
      - type: step
        worker: 1
        feature: d
        step: implement
        attempt: 1
        message: <text>
      - type: step
        worker: 1
        feature: d
        step: gate
        attempt: 1
        message: <text>
      - type: ended
        worker: 1
        spent:
          tokens: null
          costUsd: null
          calls: 1
          callsOfUnknownCost: 1
        feature: d
        outcome: verified
        attempts: 1
        commit: <git id>
        reason: null
        parked: null
      - type: summary
        stopped: complete
        dryRun: false
        error: null
        endings:
          - feature: d
            outcome: verified
            attempts: 1
            commit: <git id>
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
    progress:
      type: progress
      message: <text>
