#!/usr/bin/env bash
# Checks that both published crates build with no feature, and with each one alone, with no warning.
set -euo pipefail
cd "$(dirname "$0")/../.."

for folder in core std-shim; do
    features=$(sed -n '/^\[features\]/,/^\[/{/^default/d;s/^\([a-z-]*\) = .*/\1/p}' $folder/Cargo.toml)
    [ -n "$features" ] || { echo "$folder/Cargo.toml lists no features" >&2 && exit 1; }
    for feature in '' $features; do
        if ! said=$(CARGO_INCREMENTAL=0 cargo check -q --locked --manifest-path $folder/Cargo.toml \
            --no-default-features --features "$feature" 2>&1) || [ -n "$said" ]; then
            printf '%s\n%s with the feature "%s" alone does not build cleanly\n' "$said" $folder "$feature" >&2
            exit 1
        fi
    done
done
