#!/usr/bin/env bash
# Writes the web board, with the engine as WebAssembly, into a folder that any static host can serve.
#
#   rustup target add wasm32-unknown-unknown
#   scripts/site.sh FOLDER
#
# FOLDER must be new, empty, or an earlier result. The first run also builds wasm-bindgen.
set -euo pipefail

site=${1:?usage: scripts/site.sh FOLDER}
root=$(cd "$(dirname "$0")/.." && pwd)
target=${CARGO_TARGET_DIR:-$root/target}
mkdir -p "$site"
if [[ -n $(ls -A "$site") && ! -e $site/engine/taishi.js ]]; then
    echo "site.sh: $site holds other files. Use a new folder" >&2
    exit 1
fi

# The tool must have the version of the library.
version=$(cargo pkgid --manifest-path "$root/Cargo.toml" wasm-bindgen)
cargo install --quiet --debug --root "$target/tools" --bin wasm-bindgen "wasm-bindgen-cli@${version##*@}"

# The search recurses deeply, and so needs the stack that it has elsewhere.
RUSTFLAGS='-C target-feature=+simd128 -C link-arg=-zstack-size=8388608' \
    cargo build --manifest-path "$root/Cargo.toml" --locked --release --target wasm32-unknown-unknown -p taishi-wasm

built=$(mktemp -d)
trap 'rm -rf "$built"' EXIT
cp -R "$root/crates/taishi/web/." "$root"/{LICENSE,NOTICES.md,crates/taishi-report/assets/OFL.txt} "$built"
cp -R "$root/crates/taishi-wasm/site/." "$built"
# People copy this folder alone to their own sites.
cp "$built"/{LICENSE,NOTICES.md,OFL.txt} "$built/engine"
"$target/tools/bin/wasm-bindgen" --target web --no-typescript --remove-name-section --out-name bindings \
    --out-dir "$built/engine" "$target/wasm32-unknown-unknown/release/taishi_wasm.wasm"

(
    cd "$built"
    mv offline.js .template
    files=$(find . -type f ! -name .template | sort)
    {
        echo "const FILES = [$(xargs printf '"%s",' <<<"$files")];"
        echo "const VERSION = \"$(xargs cat <<<"$files" | cksum)\";"
        cat .template
    } >offline.js
    rm .template
)
cp -R "$built"/* "$site"
echo "The site is in $site"
