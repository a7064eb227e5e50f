# shellcheck shell=bash
# Finds or installs what other targets need. Source it; what it installs goes to $BITFALL_CACHE.

# shellcheck disable=SC2034
all_targets=(thumbv6m-none-eabi thumbv7em-none-eabihf riscv32imc-unknown-none-elf
    armebv7r-none-eabi wasm32-unknown-unknown aarch64-unknown-none)
cache=${BITFALL_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/bitfall}
sysroot=$cache/sysroot-$(rustc -vV | sed -n 's/^commit-hash: \(.\{9\}\).*/\1/p')
PATH=$PATH:$cache/qemu/usr/bin
mkdir -p "$cache"

die() {
    echo "error: $*" >&2
    exit 2
}

as_root() {
    if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}

# locked LOCK COMMAND...: runs a command while no other script holds that lock.
locked() {
    (
        if command -v flock >/dev/null; then flock 9; fi
        "${@:2}"
    ) 9>"$cache/$1.lock" >&2
}

apt_install() {
    command -v apt-get >/dev/null || die "this system has no apt-get; please install: $*"
    # Without --no-remove, apt would settle a conflict by removing what the user has installed.
    local install=(env DEBIAN_FRONTEND=noninteractive apt-get install -qqy --no-remove
        --no-install-recommends -o DPkg::Lock::Timeout=600)
    as_root "${install[@]}" "$@" || { as_root apt-get update -qq && as_root "${install[@]}" "$@"; }
}

# need_program PROGRAM PACKAGE
need_program() {
    command -v "$1" >/dev/null || locked apt apt_install "$2" || die "could not install $1"
}

has_qemu() {
    local program
    for program in qemu-system-arm qemu-system-riscv32 qemu-armeb qemu-aarch64; do
        "$program" --version >/dev/null 2>&1 || return 1
    done
}

install_qemu() {
    has_qemu && return
    echo "installing QEMU"
    apt_install qemu-system-arm qemu-system-misc qemu-user 2>/dev/null && has_qemu && return
    # Where the packages conflict with installed ones, they are unpacked into the cache.
    apt_install libfdt1 libcapstone4 libpmem1 librdmacm1 libibverbs1 libslirp0 libvdeplug2 || return
    local downloads package
    downloads=$(mktemp -d)
    (cd "$downloads" && apt-get download -qq qemu-system-{arm,misc,common,data} qemu-user) || return
    for package in "$downloads"/*.deb; do dpkg -x "$package" "$cache/qemu" || return; done
    rm -r "$downloads"
    has_qemu
}

need_qemu() {
    has_qemu || locked apt install_qemu ||
        die "could not install qemu-system-arm, qemu-system-riscv32, qemu-armeb and qemu-aarch64"
}

# has_core SYSROOT TARGET
has_core() {
    compgen -G "$1/lib/rustlib/$2/lib/libcore-*.rlib" >/dev/null
}

# Prints the folder that holds the standard library's source.
library_source() {
    local inside=lib/rustlib/src/rust/library root version
    version=$(rustc -vV | sed -n 's/^release: //p')
    root=$(rustc --print sysroot)
    if [ ! -d "$root/$inside" ] && command -v micromamba >/dev/null; then
        root=$cache/rust-src-$version
        [ -d "$root/$inside" ] ||
            micromamba create -qy -p "$root" -c conda-forge --no-deps "rust-src=$version" >&2
    fi
    [ -d "$root/$inside" ] || timeout 300 rustup component add rust-src >&2
    [ -d "$root/$inside" ] && echo "$root/$inside"
}

# Builds `core` for those of the targets that lack it, into a sysroot in the cache.
install_core() {
    local target lacking=() library crate
    for target; do
        has_core "$(rustc --print sysroot)" "$target" || has_core "$sysroot" "$target" ||
            lacking+=("$target")
    done
    [ ${#lacking[@]} -gt 0 ] || return 0
    echo "building core for ${lacking[*]}"
    library=$(library_source) || return
    crate=$(mktemp -d)
    printf '[package]\nname = "empty"\nedition = "2024"\n[lib]\npath = "lib.rs"\n' >"$crate/Cargo.toml"
    echo '#![no_std]' >"$crate/lib.rs"
    RUSTC_BOOTSTRAP=1 __CARGO_TESTS_ONLY_SRC_ROOT=$library RUSTFLAGS=-Cembed-bitcode=yes \
        cargo build -q --release -Zbuild-std=core --manifest-path "$crate/Cargo.toml" \
        --target-dir "$crate/target" "${lacking[@]/#/--target=}" || return
    for target in "${lacking[@]}"; do
        mkdir -p "$sysroot/lib/rustlib/$target/lib"
        cp "$crate/target/$target"/release/deps/lib{compiler_builtins,core}-*.r{lib,meta} \
            "$sysroot/lib/rustlib/$target/lib"
    done
    rm -r "$crate"
}

# Lets cargo build for these targets: with the toolchain's own `core` where it has one.
need_targets() {
    local target name
    locked core install_core "$@" || die "could not build core; try: rustup target add $*"
    for target; do
        has_core "$(rustc --print sysroot)" "$target" && continue
        name=$(tr 'a-z-' 'A-Z_' <<<"$target")
        export "CARGO_TARGET_${name}_RUSTFLAGS=--sysroot=$sysroot"
    done
}

# Builds `std` for wasm, into a sysroot of its own in the cache.
install_wasm_std() {
    local target=wasm32-unknown-unknown library crate
    compgen -G "$sysroot-std/lib/rustlib/$target/lib/libstd-*.rlib" >/dev/null && return
    echo "building std for $target"
    library=$(library_source) || return
    crate=$(mktemp -d)
    printf '[package]\nname = "empty"\nedition = "2024"\n[lib]\npath = "lib.rs"\n' >"$crate/Cargo.toml"
    touch "$crate/lib.rs"
    RUSTC_BOOTSTRAP=1 __CARGO_TESTS_ONLY_SRC_ROOT=$library RUSTFLAGS=-Cembed-bitcode=yes \
        CARGO_PROFILE_RELEASE_OPT_LEVEL=s cargo build -q --release -Zbuild-std=std,panic_abort \
        -Zbuild-std-features= --manifest-path "$crate/Cargo.toml" --target-dir "$crate/target" \
        --target $target || return
    mkdir -p "$sysroot-std/lib/rustlib/$target/lib"
    cp "$crate/target/$target"/release/deps/lib*.r{lib,meta} "$sysroot-std/lib/rustlib/$target/lib"
    rm -r "$crate"
}

# Prints the flags with which rustc finds `std` for wasm: none where the toolchain has it.
wasm_std_flags() {
    has_core "$(rustc --print sysroot)" wasm32-unknown-unknown && return
    locked std install_wasm_std ||
        die "could not build std; try: rustup target add wasm32-unknown-unknown"
    echo "--sysroot=$sysroot-std"
}

firmware=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
built=${CARGO_TARGET_DIR:-$firmware/../../target}/firmware
mkdir -p "$built"
built=$(cd "$built" && pwd)

# firmware_cargo COMMAND [ARGUMENT...]
firmware_cargo() {
    # Either variable would override the flags that need_targets sets.
    env -u RUSTFLAGS -u CARGO_ENCODED_RUSTFLAGS cargo "$1" -q --locked --release \
        --manifest-path "$firmware/Cargo.toml" --target-dir "$built" "${@:2}"
}

# emulate TARGET PROGRAM [QEMU_FLAG...]: runs a built program, and exits as it does.
emulate() {
    local target=$1 program=$built/$1/release/$2 run
    local board=(-display none -serial none -monitor none -nic none -chardev "stdio,id=out"
        -semihosting-config "enable=on,target=native,chardev=out" -kernel "$program" "${@:3}")
    local m0=(-M microbit)
    # As in memory/roomy-m0.x.
    [ "$2" != replay ] || m0+=(-global nrf51-soc.flash-size=0x100000 -global nrf51-soc.sram-size=0x80000)
    case $target in
    thumbv6m-none-eabi) run=(qemu-system-arm "${m0[@]}" "${board[@]}") ;;
    thumbv7em-none-eabihf) run=(qemu-system-arm -M mps2-an386 "${board[@]}") ;;
    riscv32imc-unknown-none-elf) run=(qemu-system-riscv32 -M virt -bios none "${board[@]}") ;;
    armebv7r-none-eabi) run=(qemu-armeb "$program") ;;
    aarch64-unknown-none) run=(qemu-aarch64 "${@:3}" "$program") ;;
    wasm32-unknown-unknown) run=(node "$firmware/node.mjs" "$program.wasm") ;;
    *) die "no way to run $target" ;;
    esac
    timeout --foreground "${BITFALL_TIMEOUT:-600}" "${run[@]}" </dev/null
}
