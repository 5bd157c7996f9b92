#!/usr/bin/env bash
# Tries Taishi with the real programs: XBoard, Sjaak II and GNU parallel.
#
#   scripts/check_front_ends.sh target/release/taishi
set -euo pipefail

taishi=$(realpath "${1:?usage: scripts/check_front_ends.sh TAISHI}")
[[ -n ${OWN_DISPLAY:-} ]] || OWN_DISPLAY=1 exec xvfb-run -a "$0" "$@"
data=$(realpath "$(dirname "$0")/../tests/data")
read -ra readme < <(grep -oP 'xboard -fcp taishi \K[^#]*' "$data/../../README.md")
PATH=$PATH:/usr/games
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
export HOME=$work

fail() {
    echo "FAILED: $*" >&2
    exit 1
}

xboard=(xboard -fcp "$taishi" "${readme[@]}" -xponder -popupExitMessage false
    -animateMoving false -debug -nameOfDebugFile debug.log)

wait_for() {
    for _ in $(seq 600); do
        if "$@" 2>/dev/null; then return; fi
        sleep 0.2
    done
    fail "XBoard never got as far as: $*"
}

# Starts XBoard and pastes a file into it, as a person would. It reads a file named on its command
# line before the engine has taught it the pieces.
paste_into_xboard() {
    rm -f debug.log
    "${xboard[@]}" "${@:2}" >xboard.log 2>&1 &
    xboard_id=$!
    wait_for grep -q '<first : pong' debug.log
    xclip -selection clipboard -in "$1" >/dev/null 2>&1
    sleep 1
    xdotool mousemove 300 400 key ctrl+v
    wait_for grep -q '>first : setboard' debug.log
}

close_xboard() {
    kill "$xboard_id"
    wait "$xboard_id" || true
}

# Checks that a file has so many games, and that the rules ended each.
ended_by_the_rules() {
    local endings
    endings=$(tr '\n' ' ' <"$1" | grep -oE '\{[^}]*\} (1-0|0-1|1/2-1/2|\*)')
    echo "$endings"
    [[ $(grep -ciE 'mate|bare king|insufficient material|repetition|perpetual|royal captured' <<<"$endings") == "$2" ]] ||
        fail "a game in $1 did not end by the rules"
    if grep -iE 'forfeit|false|illegal' <<<"$endings"; then fail "a game in $1 was forfeited"; fi
}

# Sjaak II may answer a check by promoting its elephant, which XBoard would take for an illegal move.
against_sjaak=(-scp sjaakii -firstOptions Rules=bare-king -testLegality false)

echo "XBoard: Taishi against Sjaak II, with both colours"
timeout 300 "${xboard[@]}" "${against_sjaak[@]}" -mg 2 -tc 0:08 -inc 0 -sgf sjaak.pgn >xboard.log 2>&1 ||
    fail "XBoard: $(cat xboard.log)"
ended_by_the_rules sjaak.pgn 2
"$taishi" convert sjaak.pgn --to usi >/dev/null || fail "a move in sjaak.pgn is illegal"

# Plays from a position into a file: against itself as the README has it, unless settings follow.
play_from() {
    "$taishi" convert "$1" --out start.pgn
    paste_into_xboard start.pgn -scp "$taishi" -tc 0:10 -inc 0 -td 0 -sgf "$2" "${@:3}"
    sleep 1
    xdotool key ctrl+t
    wait_for grep -qE '(1-0|0-1|1/2-1/2)$' "$2"
    close_xboard
    ended_by_the_rules "$2" 1
}

echo "XBoard: Sjaak II escapes a mate by promoting its elephant"
play_from '4k4/4G4/4P4/p8/9/6e2/9/9/K7R w' escaped.pgn "${against_sjaak[@]}"
[[ $("$taishi" convert escaped.pgn --to sfen --every-ply) == *+e* ]] || fail "the elephant did not promote"

echo "XBoard: Taishi against itself, where the prince outlives the king"
play_from '8k/7K1/9/4+E4/9/9/9/9/R2GG4 w' prince.pgn
positions=$("$taishi" convert prince.pgn --to sfen --every-ply)
(($(grep -v K <<<"$positions" | grep -c +E) > 4)) || fail "play did not go on without the king"

echo "XBoard calls no draw by chess's rules: a long win, and wins by a lone bishop and a lone knight"
for start in '1g2k4/9/9/9/9/9/9/9/K8 w - - 99 80' '8K/9/6k2/8B/9/9/9/9/9 b' '9/9/1k7/9/9/9/9/8N/K8 b'; do
    rm -f won.pgn
    play_from "$start" won.pgn
    grep -qE '^\[Result "(1-0|0-1)' won.pgn || fail "XBoard drew the won position $start"
done

echo "XBoard accepts Taishi's results: a mated prince, no legal move, and repetition"
play_from '4+e4/9/4PG3/9/9/9/9/9/4K4 b' mated.pgn
play_from 'k8/9/P1G6/9/9/9/9/9/4K4 b' stalemated.pgn
# White is lost unless the position comes a fourth time.
shuffle='5i5h 5a5b 5h5i 5b5a'
play_from "4k4/9/p8/9/9/9/P8/9/R3K4 b moves $shuffle $shuffle 5i5h 5a5b 5h5i" repeated.pgn

echo "XBoard opens what Taishi writes"
"$taishi" match --each nodes=500 --games 2 --rules fairy-stockfish --out own >/dev/null
"$taishi" review own --game 1 --nodes 500 --out reviewed.pgn
"$taishi" convert "$data/xboard-game.pgn" --out converted.pgn
"$taishi" convert own --game 1 --out first.pgn

# XBoard sends the engine each move that it has understood.
has_understood() {
    local moves
    moves=$(grep -oP '>first : \K[a-i][1-9][a-i][1-9]\S*' debug.log | tr '\n' ' ')
    [[ $("$taishi" convert --to usi <<<"startpos moves $moves") == $("$taishi" convert "$1" --rules standard --to usi) ]]
}
for file in first.pgn reviewed.pgn converted.pgn; do
    paste_into_xboard "$file" -td 0
    wait_for has_understood "$file"
    close_xboard
done

echo "taishi match: real games against Sjaak II, in shards under GNU parallel"
parallel --will-cite --quote "$taishi" match --engine 'cmd=taishi nodes=20000' \
    --engine 'cmd=sjaakii proto=xboard depth=3' --rules bare-king --games 8 \
    --shard '{}/2' --out 'part{}' ::: 1 2 >/dev/null
"$taishi" report part1 part2
"$taishi" report part1 part2 --json | jq -e '.total_games == 8 and .wins >= 7 and .faults == {}' >/dev/null ||
    fail "the match against Sjaak II"
