#!/usr/bin/env bash
# Checks what a release hands out, outside the checkout. It publishes nothing.
#
#     tests/package.sh           installs the command from the last commit, and tests the packages
#     tests/package.sh --quick   only packs and unpacks them, and builds nothing
set -euo pipefail
cd "$(dirname "$0")/.."
# shellcheck source=tests/firmware/tools.sh
. tests/firmware/tools.sh
[[ $* =~ ^(--quick)?$ ]] || die "usage: tests/package.sh [--quick]"

root=$PWD work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export CARGO_TARGET_DIR=$work/target

cargo package -q --locked --allow-dirty ${1:+--no-verify} -p bitfall -p bitfall-std
for crate in "$work"/target/package/*.crate; do
    name=$(basename "$crate")
    folder=$work/${name%-*}
    mkdir "$folder"
    tar -xzf "$crate" -C "$folder" --strip-components=1
    cmp LICENSE-MIT "$folder/LICENSE-MIT"
    cmp LICENSE-APACHE "$folder/LICENSE-APACHE"
    [ -s "$folder/README.md" ] || die "$name has no readme"
    while IFS=: read -r file included; do
        included=$(realpath -m "$(dirname "$file")/${included#*\"}")
        [[ $included == "$folder"/* && -e $included ]] || die "$file includes $included"
    done < <(grep -rEo --include='*.rs' 'include(_str|_bytes)?!\((concat!\()?"[^"]+' "$folder")
    echo "$name: $(wc -c <"$crate") bytes"
done
[ $# = 0 ] || exit 0

# The packed shim asks a registry for the core, so it is pointed at the packed one.
mkdir "$work/.cargo"
printf '[patch.crates-io]\nbitfall.path = "bitfall"\n' >"$work/.cargo/config.toml"
(cd "$work/bitfall" && cargo test -q)
(cd "$work/bitfall-std" && cargo test -q)

cd "$work"
cargo new -q --vcs none first
cd first
cargo add -q bitfall --path ../bitfall
cargo add -q bitfall-std --path ../bitfall-std
awk '/^```/ && inside { exit } inside; /^```rust/ { inside = 1 }' "$root/docs/tutorial.md" >src/main.rs
cargo run -q

mkdir "$work/empty"
cd "$work/empty"
rm -r "$work/.cargo"
cargo install -q --locked --root "$work/installed" --git "file://$root" \
    --rev "$(git -C "$root" rev-parse HEAD)" bitfall-std
"$work/installed/bin/bitfall" run harbour --gif out.gif
cmp out.gif "$root/docs/harbour.gif" || die "docs/harbour.gif is not what the command draws"
