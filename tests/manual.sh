#!/usr/bin/env bash
# Checks the manual's links, and runs its scenes, commands and firmware. Its other Rust runs as
# doctests. The argument is the folder that holds the command: tests/manual.sh target/debug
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

# block PAGE LANGUAGE [N]: prints the page's first or Nth block of code in that language.
block() {
    awk -v fence="\`\`\`$2" -v n="${3:-1}" '/^```/ && inside { exit } inside
        $0 == fence && !--n { inside = 1 } END { exit !inside }' "$root/docs/$1"
}

PATH=$(realpath "${1:?usage: tests/manual.sh FOLDER_OF_THE_COMMAND}"):$PATH
cd "$work"
block tutorial.md toml >hill.toml
block tutorial.md sh >hill.sh
bash -e hill.sh
block scenes.md toml >scene.toml
bitfall run scene.toml
block effects.md toml >scene.toml
bitfall run scene.toml

# The firmware page's program, with the dependencies of tests/firmware, which are built already.
m0=thumbv6m-none-eabi
need_qemu
need_targets $m0
mkdir src
block firmware.md text >memory.x
block firmware.md toml 3 >sparks.toml
block firmware.md sh >sparks.sh
block firmware.md rust >src/main.rs
block firmware.md rust 2 >src/drawn.rs
echo '#[allow(dead_code)] mod drawn;' >>src/main.rs
bash -e sparks.sh
cmp src/sparks.bfs "$firmware/manual/sparks.bfs" || die "tests/firmware/manual/sparks.bfs is not the page's scene"
cp "$firmware/Cargo.lock" .
cp "$firmware/manual/board.rs" src
sed -e "s|\.\./\.\./core|$root/core|; s/bitfall-firmware/sparks/" \
    -e 's/^\[dependencies\]/&\npanic-halt = "1"/' "$firmware/Cargo.toml" >Cargo.toml
env -u RUSTFLAGS cargo rustc -q --release --target $m0 --target-dir "$built" --features extras \
    -- -L . -Clink-arg=-Tlink.x
rows=$(BITFALL_TIMEOUT=60 emulate $m0 sparks | xargs)
# At first sparks are all over the panel, and in the end only on its lowest row.
[[ $rows =~ ^[^0]{8}\ 80000000$ ]] || die "the firmware page's program lit the rows $rows"
echo "the firmware page's program runs"
