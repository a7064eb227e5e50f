#!/usr/bin/env bash
# Builds the module and serves the playground on localhost: core/ffi/play.sh [PORT]
set -euo pipefail
"$(dirname "$0")/build.sh" wasm
exec node "$(dirname "$0")/page/serve.mjs" "$@"
