#!/usr/bin/env bash
# Fuzzes the parsers with libFuzzer, on stable Rust. It needs a C++ compiler.
#
#   scripts/fuzz.sh [SECONDS [TARGET...]]
set -euo pipefail
cd "$(dirname "$0")/../tests/fuzz"

seconds=${1:-60}
targets=("${@:2}")
((${#targets[@]})) || targets=(sfen usi uci xboard kif pgn records stored)

host=$(rustc -vV | sed -n 's/^host: //p')
RUSTFLAGS="--cfg fuzzing -Cpasses=sancov-module -Cllvm-args=-sanitizer-coverage-level=3 \
    -Cllvm-args=-sanitizer-coverage-inline-8bit-counters -Cllvm-args=-sanitizer-coverage-pc-table \
    -Cllvm-args=-sanitizer-coverage-trace-compares" cargo build --quiet --examples --target "$host" --target-dir target

for target in "${targets[@]}"; do
    mkdir -p "corpus/$target" artifacts
    case $target in
    sfen) grep -v '^#' ../../crates/taishi-core/tests/data/perft.txt | cut -d'|' -f1 | split -l 1 - corpus/sfen/seed ;;
    usi | uci | xboard) split -l 1 commands.txt "corpus/$target/seed" ;;
    stored) ;;
    *) cp ../data/study.kifu ../data/xboard-game.pgn ../data/v1/match/games.jsonl ../data/book.db commands.txt "corpus/$target" ;;
    esac
    echo "$target:"
    "target/$host/debug/examples/$target" "corpus/$target" -max_total_time="$seconds" -timeout=10 \
        -artifact_prefix="artifacts/$target-" 2>&1 | grep -vE '^(#|INFO|WARNING|"|\s+NEW_FUNC)'
done
