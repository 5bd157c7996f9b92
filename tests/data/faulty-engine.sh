#!/bin/sh
# A USI engine that commits the fault named by its argument when it is asked to move.
fault=$1
while read -r command _; do
    case $command in
    usi) [ "$fault" = mute ] || echo usiok ;;
    isready) echo readyok ;;
    quit) exit ;;
    go)
        case $fault in
        crash) echo 'the stack is smashed' >&2 && exit 3 ;;
        hang)
            sleep 600 &
            echo "$$ $!" >>pids
            wait
            ;;
        flood) yes info string ha ;;
        endless-line) yes | tr -d '\n' ;;
        illegal) echo bestmove 5e5d+ ;;
        garbage) printf 'bestmove \377}[\n' ;;
        claim) echo bestmove win ;;
        resign) echo bestmove resign ;;
        esac
        ;;
    esac
done
