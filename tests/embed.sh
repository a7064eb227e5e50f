#!/usr/bin/env bash
# Checks the C library, the ES module and the page: tests/embed.sh [PART...]
#
# The parts are api, c, packages, lint, js, package and browser, and by default all run. `generate` writes the
# header, the module's tables and its listing anew, and `speed` prints what the boundary costs. What is lacking is installed.
set -euo pipefail
cd "$(dirname "$0")/.."
# shellcheck source=tests/firmware/tools.sh
. tests/firmware/tools.sh
# shellcheck source=tests/api/releases.sh
. tests/api/releases.sh

root=$PWD ffi=$PWD/core/ffi
PATH=$root/tests/embed/node_modules/.bin:$ffi/js/node_modules/.bin:$PATH
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT
strict=(-Wall -Wextra -pedantic -Werror -I "$ffi/include")

need_tools() {
    need_program node nodejs
    need_program npm npm
    for folder in tests/embed core/ffi/js core/ffi/arena; do
        [ "$folder/node_modules" -nt "$folder/package-lock.json" ] ||
            (cd "$folder" && npm ci --silent --prefer-offline --no-audit && touch node_modules)
    done
}

need_wasm() {
    need_tools
    [ -e "$work/wasm-built" ] || { "$ffi/build.sh" wasm && touch "$work/wasm-built"; }
}

need_bundle() {
    need_wasm
    [ -e "$work/bundled" ] ||
        { rm -rf "$ffi/js/dist" && npm run --silent --prefix "$ffi/js" bundle && touch "$work/bundled"; }
}

# in_chromium NAME...: runs these tests, one after the other.
in_chromium() {
    need_program chromium chromium
    for name; do
        CHROMIUM=$(command -v chromium) node --test --test-reporter=spec "tests/embed/$name.test.js"
    done
}

# This edition of Rust needs 0.28, which Debian has only among its updates, and under another name.
need_cbindgen() {
    printf 'cbindgen 0.28\n%s\n' "$(cbindgen --version 2>/dev/null)" | sort -CV ||
        { locked apt as_root apt-get update -qq && locked apt apt_install cbindgen-web; } ||
        die "could not install cbindgen 0.28 or later"
}

# generate HEADER FOLDER
generate() {
    need_cbindgen
    need_program node nodejs
    cbindgen -q --config "$ffi/cbindgen.toml" --output "$1" "$ffi/src/lib.rs"
    node "$ffi/js/generate.js" "$1" "$2"
}

# agree LABEL COMMAND...: given a golden recording, the command prints Rust's digest.
agree() {
    local name expected digest count=0
    while read -r name expected _; do
        digest=$("${@:2}" "tests/golden/$name.bfr" </dev/null) || die "$1 failed on $name: $digest"
        printf '%-10s %s %s\n' "$1" "$digest" "$name"
        [ "$digest" = "$expected" ] || die "Rust gives $expected"
        count=$((count + 1))
    done <tests/golden/digests.txt
    [ $count -gt 0 ] || die "there are no golden recordings"
}

# manual PAGE LANGUAGE EXTENSION [CHECKOUT]: writes each block of code to a file in the current folder.
manual() {
    awk -v fence="\`\`\`$2" -v end="$3" '/^```/ { file = $0 == fence ? "manual-" ++n "." end : ""; next }
        file { print > file } END { exit !n }' "${4:-$root}/docs/$1"
}

# Prints the declarations that a user of the module can reach.
listing() {
    need_tools >&2
    tsc -p "$ffi/js" --removeComments --outDir "$work/types" >&2
    local public=(bitfall client client-init error feed handle history init online queries scene server
        session values world) name
    echo "# The module's public API. tests/embed.sh generate writes it anew."
    node -p 'Object.keys(require(process.argv[1]).exports).join(" ")' "$ffi/js/package.json"
    for name in "${public[@]}"; do
        printf '\n# %s\n' "$name"
        cat "$work/types/$name.d.ts"
    done | tee "$work/declared"
    ! grep -o '"\./[^"]*"' "$work/declared" | grep -vF "$(printf '/%s.js\n' "${public[@]}")" >&2 ||
        die "the module's declarations lead to these private files"
}

# promises HEADER: a C program that needs each function of the header with its very type, and
# prints each constant, a value of each size macro, and the size and place of each struct and field.
promises() {
    awk 'BEGIN { print "#include <stdio.h>\n#include \"bitfall.h\"\nint main(void) {" }
        function show(what) { printf "printf(\"%s = %%lld\\n\", (long long)%s);\n", what, what }
        $1 == "#define" && $3 ~ /^[0-9]+$/ && $2 !~ /^BF_(SCRATCH_BYTES|FRAME_VERSION)$/ { show($2) }
        /^#define BF_[A-Z]+_BYTES\(/ {
            call = substr($0, 9, index($0, ")") - 8)
            for (n = 3; sub(/[a-z][a-z_]*/, n, call); n *= 3);
            show(call)
        }
        /^ *\/\// { next }
        /^typedef struct .*\{/ { type = $3; show("sizeof(" type ")"); next }
        /^\}/ { type = "" }
        type && match($0, /[a-z_0-9]+(\[.*)?;/) {
            field = substr($0, RSTART); sub(/[[;].*/, "", field)
            if (field == "reserved") next
            show("offsetof(" type ", " field ")"); show("sizeof(((" type " *)0)->" field ")")
        }
        /^[a-z].*bf_[a-z_]+\(/ { match($0, /bf_[a-z_]+\(/); show("sizeof(&" substr($0, RSTART, RLENGTH - 1) ")"); copy = 1 }
        copy { print; copy = !/;/ }
        END { print "}" }' "$1"
}

# Fails if a program that was built against a release would break.
check_releases() {
    local version released
    for version in $(releases); do
        released=tests/samples/$version/made
        promises "$released/bitfall.h" >"$work/promises.c"
        cc -I "$released" "$work/promises.c" -o "$work/then" && "$work/then" >"$work/then.txt"
        cc -I "$ffi/include" "$work/promises.c" -o "$work/now" && "$work/now" | diff "$work/then.txt" - ||
            die "the header breaks a promise of $released/bitfall.h"
        echo "$(wc -l <"$work/then.txt") promises of $released/bitfall.h hold"
    done
}

part_generate() {
    generate "$ffi/include/bitfall.h" "$ffi/js"
    listing >"$work/api.txt"
    cp "$work/api.txt" "$ffi/js"
}

part_api() {
    generate "$work/bitfall.h" "$work"
    listing >"$work/api.txt"
    for file in include/bitfall.h js/abi{,-kernel}.js js/values.js js/api.txt; do
        diff -u "$ffi/$file" "$work/${file#*/}" ||
            die "$file differs from the source. If that is meant, run tests/embed.sh generate"
    done
    check_releases
}

on_cortex_m() {
    cp "$1" "$work/input"
    (cd "$work" && "${arm_cc[@]}" -c "$root/tests/embed/cortex-m.c") &&
        "$lld" -flavor gnu --gc-sections -L tests/firmware/memory -T tests/embed/cortex-m.ld \
            "$work"/{cortex-m,replay}.o "$arm/libbitfall_ffi.a" -o "$work/replay.elf" &&
        timeout 120 qemu-system-arm -M mps2-an386 -display none -serial none -monitor none -nic none \
            -chardev stdio,id=out -semihosting-config enable=on,target=native,chardev=out \
            -kernel "$work/replay.elf" 2>/dev/null
}

part_c() {
    need_program c++ g++
    need_program valgrind valgrind
    need_program clang-14 clang-14
    need_qemu
    # With the features of `cargo test`, so that its build of the core is used.
    cargo build -q --locked --workspace --exclude bitfall-benches --lib --test math
    local lib=${CARGO_TARGET_DIR:-$root/target}/debug arm lld version header
    local static=("$lib/libbitfall_ffi.a" -lpthread -ldl -lm "-Wl,--gc-sections,--strip-debug")
    local shared=(-L "$lib" -lbitfall_ffi "-Wl,-rpath,$lib")
    local valgrind=(valgrind -q --error-exitcode=1 --leak-check=full --suppressions="$root/tests/embed/valgrind.supp")

    # A program of release 0.1 names none of the fields that have taken reserved words since.
    local strict=("${strict[@]}" -Wno-missing-field-initializers)
    for file in tests/embed/{abi,firmware,additions,rotation}.c; do
        cc -std=c99 "${strict[@]}" "$file" "${static[@]}" -o "$work/abi"
        "${valgrind[@]}" "$work/abi"
        c++ -std=c++11 "${strict[@]}" -x c++ "$file" "${shared[@]}" -o "$work/abi"
        "$work/abi"
    done
    # Each release's own programs, with its header and with today's.
    for version in $(releases); do
        unpack "$version" "$work/$version"
        header=tests/samples/$version/made
        cc -std=c99 -I "$header" "${strict[@]}" tests/embed/abi.c "${shared[@]}" -o "$work/abi"
        "${valgrind[@]}" "$work/abi"
        (cd "$work/$version" && manual c.md c c .)
        for file in "$work/$version"/{manual-*.c,tests/embed/abi.c}; do
            for header in "tests/samples/$version/made" "$ffi/include"; do
                cc -std=c99 -I "$header" "${strict[@]}" "$file" "${shared[@]}" -o "$work/abi"
                "$work/abi" >/dev/null
            done
        done
        echo "the C programs of $version work"
    done
    cc -std=c99 "${strict[@]}" "$ffi/examples/replay.c" "${static[@]}" -o "$work/replay"
    agree c "${valgrind[@]}" "$work/replay"
    (cd "$work" && manual c.md c c)
    for file in "$work"/manual-*.c; do
        cc -std=c99 "${strict[@]}" "$file" "${shared[@]}" -o "$work/manual"
        "${valgrind[@]}" "$work/manual"
    done

    local arm_cc=(clang-14 --target=thumbv6m-none-eabi -ffreestanding -Os -std=c99 "${strict[@]}")
    arm=$("$ffi/build.sh" thumbv6m-none-eabi)
    lld=$(rustc --print target-libdir)/../bin/rust-lld
    "${arm_cc[@]}" -c "$ffi/examples/replay.c" -o "$work/replay.o"
    agree cortex-m on_cortex_m
}

part_packages() {
    tests/embed/packages.sh
}

part_lint() {
    need_tools
    biome ci --error-on-warnings core/ffi tests/embed tests/firmware/node.mjs
    tsc -p core/ffi/page
    tsc -p core/ffi/arena
}

part_js() {
    need_wasm
    (cd "$ffi/js" && node --test --test-reporter=dot && bun test)
    # Each release's own tests, beside today's module. They read files of their own tree.
    local version folder
    for version in $(releases); do
        unpack "$version" "$work/$version"
        folder=$work/$version/core/ffi/today
        mkdir "$folder"
        cp "$ffi"/js/*.{js,json,wasm} "$folder"
        rm "$folder"/*.test.js
        cp "$folder"/../js/*.test.js "$folder"
        (cd "$folder" && node --test --test-reporter=dot)
    done
    agree node node "$ffi/examples/replay.mjs"
    agree bun bun "$ffi/examples/replay.mjs"
}

# Packs the module, and uses it in an empty project: with only Node on the path, and with bundlers.
part_package() {
    need_bundle
    mkdir "$work/project" "$work/bin"
    ln -s "$(command -v node)" "$work/bin/node"
    npm pack --silent --ignore-scripts --pack-destination "$work" "$ffi/js" >/dev/null
    local version
    for version in $(releases); do
        unpack "$version" "$work/$version"
        (cd "$work/project" && manual javascript.md js "$version.js" "$work/$version")
    done
    (
        cd "$work/project"
        echo '{"type": "module"}' >package.json
        npm install --silent --offline --no-audit "$work"/bitfall-*.tgz
        manual javascript.md js js
        manual online.md js online.js
        cp "$root/tests/embed/installed.js" .
        for file in *.js; do PATH=$work/bin node "$file"; done
        tsc --noEmit --allowJs --checkJs --strict --module nodenext --target es2022 ./*.js
    )
    gzipped() { for file; do gzip -9 <"$ffi/js/dist/$file"; done | wc -c; }
    local client
    client=$(gzipped client.wasm client.js)
    echo "bytes gzipped: the client $client, of which wasm $(gzipped client.wasm);" \
        "the rest $(gzipped kernel.wasm bitfall.js); scenes $(gzipped scene.wasm);" \
        "the package $(cat "$work"/bitfall-*.tgz | wc -c)"
    [ "$client" -le 32768 ] || die "the client is larger than 32 KiB"
    PROJECT=$work/project in_chromium bundlers
}

part_browser() {
    need_bundle
    # With the features of `cargo test`, so that its build is used.
    cargo build -q --locked --workspace --exclude bitfall-benches --bin bitfall --test math
    BITFALL=${CARGO_TARGET_DIR:-$root/target}/debug/bitfall in_chromium playground link arena
}

# Not a check, so it runs only when it is named.
part_speed() {
    need_wasm
    cargo build -q --locked --release -p bitfall-benches --no-default-features --bin serve
    node tests/embed/speed.js "${CARGO_TARGET_DIR:-target}/release/serve" "$work"
}

[ $# -gt 0 ] || set -- api c packages lint js package browser
for part; do
    declare -F "part_$part" >/dev/null || die "no part is named '$part'"
    echo "-- $part"
    "part_$part"
done
