#!/usr/bin/env bash
# How to set up, start and build this project. It is yours to edit: foreman only fills in missing commands.
# The check commands are not here but in ai/capabilities.json, where the gate reads them.
set -euo pipefail
cd "$(dirname "$0")/.."

case "${1:-help}" in
  bootstrap)
    {{bootstrap}}
    ;;
  dev)
    {{dev}}
    ;;
  build)
    {{build}}
    ;;
  check)
    shift
    exec foreman check "$@"
    ;;
  help)
    echo "Usage: ai/init.sh bootstrap | dev | check | build"
    ;;
  *)
    echo "Unknown command: $1. Use bootstrap, dev, check or build." >&2
    exit 2
    ;;
esac
