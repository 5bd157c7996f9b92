#!/usr/bin/env bash
# Prints the licence notices of the libraries that Taishi is built from. After a change of dependencies, run:
#
#   scripts/notices.sh >NOTICES.md
#
# The archives, the wheel and the site each carry that file. The first run builds cargo-about.
set -euo pipefail
cd "$(dirname "$0")/.."

cargo install --quiet --locked --root target/tools --features cli cargo-about@0.9.3
cargo fetch --quiet --locked
# shellcheck disable=SC2016 # The backticks are Markdown's.
target/tools/bin/cargo-about generate --workspace --features taishi-python/module --frozen --fail \
    --config scripts/notices/about.toml scripts/notices/template.hbs |
    # A library is named once for each of its files that has the licence, and once is enough.
    tr -d '\r' | sed -E 's/(`[^`]+`)(, \1)+/\1/g'
