#!/usr/bin/env bash
# Fails if the public Rust API, with all features, is not the one listed in this folder.
# `tests/api/listing.sh renew` writes the listings anew. After a release, they may only grow.
set -euo pipefail
cd "$(dirname "$0")/../.."

RUSTDOCFLAGS='-D warnings' cargo doc -q --locked --no-deps --lib --all-features
for crate in bitfall bitfall_std; do
    listing=$(perl tests/api/listing.pl "${CARGO_TARGET_DIR:-target}/doc/$crate")
    if [ "${1-}" = renew ]; then echo "$listing" >tests/api/$crate.txt; fi
    diff -u -F '^bitfall' tests/api/$crate.txt - <<<"$listing" || {
        echo "the API of $crate has changed; if that is meant, run: $0 renew" >&2
        exit 1
    }
done
