#!/usr/bin/env bash
# Fuzzes the parsers with libFuzzer, on stable Rust. It needs a C++ compiler.
#
#   scripts/fuzz.sh [SECONDS [TARGET...]]
set -euo pipefail
cd "$(dirname "$0")/../tests/fuzz"

seconds=${1:-60}
targets=("${@:2}")
((${#targets[@]})) || targets=(sfen usi uci xboard kif pgn records book stored)

RUSTC_WORKSPACE_WRAPPER=$PWD/instrument.sh cargo build --quiet --workspace --example fuzz --features taishi-fuzz/libfuzzer

for target in "${targets[@]}"; do
    mkdir -p "corpus/$target" artifacts
    case $target in
    sfen) grep -v '^#' ../../crates/taishi-core/tests/data/perft.txt | cut -d'|' -f1 | split -l 1 - corpus/sfen/seed ;;
    usi | uci | xboard) split -l 1 commands.txt "corpus/$target/seed" ;;
    stored) ;;
    *) cp ../data/study.kifu ../data/xboard-game.pgn ../data/v1/match/games.jsonl ../data/v3/library.json ../data/book.db commands.txt "corpus/$target" ;;
    esac
    echo "$target:"
    FUZZ_TARGET=$target ../../target/debug/examples/fuzz "corpus/$target" -max_total_time="$seconds" -timeout=10 \
        -artifact_prefix="artifacts/$target-" 2>&1 | grep -vE '^(#|INFO|WARNING|"|\s+NEW_FUNC)'
done
