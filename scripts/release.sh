#!/usr/bin/env bash
# Makes the release archives in target/archives, on Linux.
#
#   scripts/release.sh [TARGET...]
#
# With no TARGET: Linux on x86-64 and on ARM, and Windows. Each needs `rustup target add TARGET` and
# its linker. Debian has those in gcc-aarch64-linux-gnu and gcc-mingw-w64-x86-64.
set -euo pipefail
cd "$(dirname "$0")/.."

(($#)) || set -- x86_64-unknown-linux-gnu aarch64-unknown-linux-gnu x86_64-pc-windows-gnu
export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER=${CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER:-aarch64-linux-gnu-gcc}
built=${CARGO_TARGET_DIR:-target}
archives=$built/archives
version=$(cargo pkgid taishi | sed 's/.*[#@]//')

for target; do
    # A static program runs on every Linux, whatever C library it has.
    cargo build --release --locked --target "$target" \
        --config "target.'cfg(target_os = \"linux\")'.rustflags = ['-C', 'target-feature=+crt-static']"
    name=taishi-$version-$target
    rm -rf "${archives:?}/$name"{,.zip,.tar.gz}
    mkdir -p "$archives/$name"
    cp -r README.md CHANGELOG.md LICENSE crates/taishi-report/assets/OFL.txt docs "$archives/$name"
    if [[ $target == *windows* ]]; then
        cp "$built/$target/release/taishi.exe" "$archives/$name"
        (cd "$archives" && zip -qr "$name.zip" "$name")
    else
        cp "$built/$target/release/taishi" "$archives/$name"
        tar -C "$archives" -czf "$archives/$name.tar.gz" "$name"
    fi
    rm -r "${archives:?}/$name"
    ls "$archives/$name".*
done
