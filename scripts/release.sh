#!/usr/bin/env bash
# Makes the release archives in target/archives, on Debian. Publish everything in that folder together.
#
#   scripts/release.sh [TARGET...]
#
# With no TARGET it makes those for Linux on x86-64 and on ARM, and for Windows, and then `sources`. Each target needs
# `rustup target add TARGET` and its linker. Debian has those in gcc-aarch64-linux-gnu and gcc-mingw-w64-x86-64.
# `sources` gathers what the licence of the static C library asks for, and needs apt's deb-src lines.
set -euo pipefail
cd "$(dirname "$0")/.."

linux=(x86_64-unknown-linux-gnu aarch64-unknown-linux-gnu)
(($#)) || set -- "${linux[@]}" x86_64-pc-windows-gnu sources
export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER=${CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER:-aarch64-linux-gnu-gcc}
built=${CARGO_TARGET_DIR:-target}
archives=$built/archives
version=$(cargo pkgid taishi | sed 's/.*[#@]//')
mkdir -p "$archives"

# The version of Debian's source package for the C library that a Linux target is linked with.
glibc_version() {
    if [[ $1 == "$(uname -m)"-* ]]; then
        dpkg-query --show --showformat '${source:Version}\n' libc6-dev
    else
        dpkg-query --show --showformat '${Built-Using}\n' libc6-dev-arm64-cross | grep -oP 'glibc \(= \K[^)]+'
    fi
}

gather_sources() {
    git archive --prefix "taishi-$version/" --output "$archives/taishi-$version-source.tar.gz" HEAD
    for target in "${linux[@]}"; do
        glibc=$(glibc_version "$target")
        (cd "$archives" && apt-get source --quiet --download-only "glibc=$glibc")
    done
}

make_archive() {
    local target=$1 name=taishi-$version-$1
    local folder=$archives/$name
    # A static program runs on every Linux, whatever C library it has.
    cargo build --release --locked --target "$target" \
        --config "target.'cfg(target_os = \"linux\")'.rustflags = ['-C', 'target-feature=+crt-static']"
    rm -rf "${folder:?}"{,.zip,.tar.gz}
    mkdir "$folder"
    cp -r README.md CHANGELOG.md LICENSE NOTICES.md crates/taishi-report/assets/OFL.txt docs "$folder"
    cp "$(rustc --print sysroot)/share/doc/rust/COPYRIGHT-library.html" "$folder/NOTICES-rust.html"
    if [[ $target == *windows* ]]; then
        cp /usr/share/doc/mingw-w64-common/copyright "$folder/NOTICES-mingw-w64.txt"
        cp "$built/$target/release/taishi.exe" "$folder"
        (cd "$archives" && zip -qr "$name.zip" "$name")
    else
        mkdir "$folder/glibc"
        cp scripts/notices/glibc.md "$folder/glibc/README.md"
        cp /usr/share/doc/libc6/copyright /usr/share/common-licenses/LGPL-2.1 "$folder/glibc"
        glibc_version "$target" >"$folder/glibc/VERSION"
        cp "$built/$target/release/taishi" "$folder"
        tar -C "$archives" -czf "$folder.tar.gz" "$name"
    fi
    rm -r "$folder"
    ls "$folder".*
}

for target; do
    if [[ $target == sources ]]; then gather_sources; else make_archive "$target"; fi
done
