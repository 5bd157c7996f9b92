#!/bin/sh
# An engine that plays a given game over any protocol, and ponders if it is let.
#
# Line N of the file $1 is for ply N: the move in USI and in UCI, its score or "none", and the reply that the engine
# expects in both forms. While it ponders on a wrong reply, its score is 999. $2 names a habit, if it has one.
script=$1 habit=${2:-}
protocol='' may_ponder=false is_pondering=false is_forced=false ply=0
[ "$habit" = on-by-default ] && may_ponder=true

# Reads the line for the ply that follows so many.
look_up() {
    read -r usi uci score usi_guess uci_guess <<END
$(sed -n "$(($1 + 1))p" "$script")
END
    move=$uci guess=$uci_guess
    [ "$protocol" = usi ] && move=$usi guess=$usi_guess
}

# Prints a score, and in XBoard's protocol what stands before its line.
think() {
    if [ "$1" = none ]; then
        return
    elif [ "$protocol" = xboard ]; then
        echo "6 $1 1 100 ${2:-}$move"
    else
        echo "info depth 6 score cp $1"
    fi
}

# Thinks about the position after the reply $1, which would be ply $2.
ponder_on() {
    look_up $(($2 - 1))
    played=$move
    look_up "$2"
    [ "$1" = "$played" ] || score=999
    think "$score" "${3:-}"
}

answer() {
    look_up "$ply"
    is_pondering=false
    if [ "$protocol" != xboard ]; then
        if $may_ponder; then echo "bestmove $move ponder $guess"; else echo "bestmove $move"; fi
        return
    fi
    echo "move $move"
    ply=$((ply + 1)) expected=$guess
    $may_ponder || return
    is_pondering=true
    if [ "$habit" = parentheses ]; then
        ponder_on "$expected" $((ply + 1)) "($expected) "
    else
        echo "Hint: $expected"
        ponder_on "$expected" $((ply + 1))
    fi
}

search() {
    look_up "$ply"
    think "$score"
    answer
}

while read -r line; do
    echo "$line" >>"heard${habit:+-$habit}"
    # shellcheck disable=SC2086
    set -- $line
    case ${1:-} in
    usi | uci)
        protocol=$1
        echo "id name ${habit:-scripted}"
        [ "$habit" = unlisted ] || echo "option name Ponder type check default $may_ponder"
        echo "${1}ok"
        ;;
    isready) echo readyok ;;
    setoption) case $3 in *Ponder) may_ponder=$5 ;; esac ;;
    position)
        ply=$(($# > 3 ? $# - 3 : 0))
        last=${line##* }
        ;;
    ponderhit) answer ;;
    stop) [ "$habit" = deaf ] || answer ;;
    protover)
        protocol=xboard
        echo "feature setboard=1 ping=1 usermove=1 myname=\"${habit:-scripted}\" done=1"
        ;;
    ping) echo "pong $2" ;;
    new) ply=0 ;;
    hard) may_ponder=true ;;
    force) is_forced=true is_pondering=false ;;
    usermove)
        ply=$((ply + 1))
        if $is_pondering && [ "$2" = "$expected" ]; then answer; else $is_forced || search; fi
        ;;
    go)
        is_forced=false
        if [ "${2:-}" = ponder ]; then ponder_on "$last" "$ply"; else search; fi
        ;;
    quit) exit ;;
    esac
done
