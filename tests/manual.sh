#!/usr/bin/env bash
# Checks the manual's links, and runs its scenes and commands. Its Rust runs as doctests.
set -euo pipefail
cd "$(dirname "$0")/.."
# shellcheck source=tests/firmware/tools.sh
. tests/firmware/tools.sh

root=$PWD work=$(mktemp -d) links=0
trap 'rm -r "$work"' EXIT

for page in README.md docs/*.md; do
    while IFS='#' read -r path anchor; do
        file=$(dirname "$page")/${path:-$(basename "$page")}
        [ -e "$file" ] || die "$page links to $path, which does not exist"
        if [ -n "$anchor" ]; then
            anchors=$(sed -n 's/^#\+ //p' "$file" | tr 'A-Z ' 'a-z-' | tr -cd 'a-z0-9_\n-')
            grep -qxF "$anchor" <<<"$anchors" || die "$page links to $path#$anchor, which is no heading"
        fi
        links=$((links + 1))
    done < <(awk '/^ *```/ { code = !code } !code' "$page" | grep -oP '\]\(\K(?!https?:)[^)]+')
done
for page in docs/*.md; do grep -qF "($page)" README.md || die "the README does not list $page"; done
echo "$links links lead somewhere"

# block PAGE LANGUAGE: prints the page's first block of code in that language.
block() {
    awk -v fence="\`\`\`$2" '/^```/ && inside { exit } inside; $0 == fence { inside = 1 }
        END { exit !inside }' "$root/docs/$1"
}

PATH=$(realpath "${1:?usage: tests/manual.sh FOLDER_OF_THE_COMMAND}"):$PATH
cd "$work"
block tutorial.md toml >hill.toml
block tutorial.md sh >hill.sh
bash -e hill.sh
block scenes.md toml >scene.toml
bitfall run scene.toml
