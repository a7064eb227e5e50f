#!/usr/bin/env bash
# Builds the module and starts the arena: core/ffi/arena/start.sh [--port N] [--host H] [--bots N]
# With the package installed, as in a copy of this folder, `npm start` is enough.
set -euo pipefail
cd "$(dirname "$0")"
for folder in ../js .; do
    [ "$folder/node_modules" -nt "$folder/package-lock.json" ] ||
        (cd "$folder" && npm ci --silent --prefer-offline --no-audit && touch node_modules)
done
npm run --silent --prefix ../js prepack
exec node server.js "$@"
