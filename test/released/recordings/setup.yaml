# What foreman 0.10.8 did. Written by record.mjs: do not edit.
- command: status
  exitCode: 2
  output:
    error: <text>
    remedy: <text>
    exitCode: 2
- command: finish
  exitCode: 2
  output:
    error: <text>
    remedy: <text>
    exitCode: 2
- command: playbook
  exitCode: 0
  output:
    playbooks:
      - name: status
        description: <text>
      - name: init
        description: <text>
      - name: plan
        description: <text>
      - name: analyze
        description: <text>
      - name: doctor
        description: <text>
      - name: next
        description: <text>
      - name: done
        description: <text>
      - name: refusal
        description: <text>
      - name: run
        description: <text>
      - name: verify
        description: <text>
      - name: stream
        description: <text>
      - name: workstream
        description: <text>
      - name: role
        description: <text>
      - name: memory
        description: <text>
      - name: planner
        description: <text>
      - name: implementer
        description: <text>
      - name: reviewer
        description: <text>
      - name: supervisor
        description: <text>
- command: playbook next
  exitCode: 0
  output:
    name: next
    description: <text>
    text: <text>
- command: completion bash
  exitCode: 0
  output:
    shell: bash
    script: <text>
- command: help note
  exitCode: 0
  output:
    version: 1
    name: note
    group: <text>
    description: <text>
    arguments:
      - name: text
        required: true
        variadic: true
        choices: null
    options:
      - flags: --feature <id>
        description: <text>
        required: false
        choices: null
        default: null
      - flags: -h, --help
        description: <text>
        required: false
        choices: null
        default: null
    examples:
      - <text>
    verbs: []
    globalOptions:
      - flags: -V, --version
        description: <text>
        required: false
        choices: null
        default: null
      - flags: --json
        description: <text>
        required: false
        choices: null
        default: null
      - flags: -C <dir>
        description: <text>
        required: false
        choices: null
        default: null
      - flags: --as <name>
        description: <text>
        required: false
        choices: null
        default: null
- command: init 'A shop'
  exitCode: 0
  output:
    root: <sandbox>/shop
    goal: A shop
    features: 0
    newRepository: true
    written:
      - ai/.gitattributes
      - ai/.gitignore
      - ai/.prettierrc
      - ai/capabilities.json
      - ai/feature_list.json
      - ai/foreman.json
      - ai/init.sh
      - ai/progress.log
    restored: []
    setAside: null
    checks:
      test: npm test
    warnings: []
    pathLine: null
- command: scan --force
  exitCode: 0
  output:
    checks:
      test: npm test
    changed: []
    kept: []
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
- command: config
  exitCode: 0
  output:
    version: 1
    reviewers:
      - codex
      - gemini
      - claude
    implementer: claude
    tier: standard
    timeouts:
      check: 1800
      review: 300
      implement: 1800
      backoff: 15
      lease: 120
      slow: 120
    branch: false
    checks: {}
    knownFailures: []
    agents: {}
    team: {}
    probes: {}
    review:
      requireIndependent: false
    guard:
      allow: []
    warnings: []
- command: config timeouts.review 600
  exitCode: 0
  output:
    key: timeouts.review
    value: 600
    warnings: []
- command: config timeouts.review --unset
  exitCode: 0
  output:
    key: timeouts.review
    value: 300
    warnings: []
- command: config tier none
  exitCode: 2
  output:
    error: <text>
    remedy: <text>
    exitCode: 2
- command: tdd strict
  exitCode: 0
  output:
    mode: strict
- command: agents
  exitCode: 0
  output:
    agents:
      - name: codex
        vendor: openai
        installed: false
        path: null
        model: null
      - name: gemini
        vendor: google
        installed: false
        path: null
        model: null
      - name: claude
        vendor: anthropic
        installed: false
        path: null
        model: null
      - name: acme
        vendor: acme
        installed: true
        path: <sandbox>/bin/acme
        model: null
      - name: builder
        vendor: other
        installed: true
        path: <sandbox>/bin/builder
        model: null
    reviewers:
      - acme
      - codex
    implementerVendors: []
- command: plan 'A cart'
  exitCode: 0
  output:
    agent: acme
    added:
      - id: cart.add
        description: Add an item
        module: cart
        priority: 10
        status: failing
        acceptance:
          - One item gives 1
        dependsOn: []
        tags: []
        notes: ""
        origin: replan
    kept: []
    split: null
    dryRun: false
    warnings: []
- command: analyze --claim
  exitCode: 0
  output:
    agent: acme
    file: docs/ARCHITECTURE.md
    claimed:
      added:
        - id: cart.count
          description: Count
          module: cart
          priority: 11
          status: passing
          acceptance:
            - Two give 2
          dependsOn: []
          tags: []
          notes: ""
          origin: init-auto
      kept: []
      split: null
      dryRun: false
      warnings: []
- command: import features.json
  exitCode: 0
  output:
    source: features.json
    tag: null
    dryRun: false
    initialized: false
    items: 1
    added:
      - id: empty-the-cart
        description: Empty the cart
        module: cart
        priority: 12
        status: passing
        acceptance:
          - Click
        dependsOn: []
        notes: <text>
        tags: []
    updated: []
    claimed: 1
    mapping:
      acceptance:
        - steps
      description:
        - description
      module:
        - category
      status:
        - passes
    weak: []
    commands: []
    warnings: []
- command: list
  exitCode: 2
  output:
    error: <text>
    remedy: <text>
    exitCode: 2
- command: init --restore
  exitCode: 0
  output:
    root: <sandbox>/shop
    goal: A shop
    features: 3
    newRepository: false
    written: []
    restored:
      - ai/feature_list.json
    setAside: <sandbox>/shop/.git/foreman/<file> in digits>.json
    checks:
      test: npm test
    warnings: []
    pathLine: null
- command: install codex --from <pack>
  exitCode: 1
  output:
    error: <text>
    remedy: <text>
    exitCode: 1
- command: install codex --force --from <pack>
  exitCode: 0
  output:
    host: codex
    title: Codex
    prompt: $foreman
    folder: <sandbox>/home/.codex/skills/foreman
    files: installed
    instructions:
      name: AGENTS.md
      file: <sandbox>/shop/AGENTS.md
      changed: true
    changed: true
- command: uninstall codex
  exitCode: 0
  output:
    host: codex
    title: Codex
    prompt: $foreman
    folder: <sandbox>/home/.codex/skills/foreman
    files: removed
    instructions:
      name: AGENTS.md
      file: <sandbox>/shop/AGENTS.md
      changed: true
    changed: true
