#!/bin/sh
# A classic tic-tac-toe bot that plays the first free square, and misbehaves as its argument says.
fault=$1

codingame() {
    while read -r _ && read -r count; do
        read -r move
        while [ "$count" -gt 1 ]; do read -r _; count=$((count - 1)); done
        case $fault in
            cg-ignore) [ "$move" = "0 0" ] && move="2 2" || move="0 0" ;;
            cg-late) sleep 60 ;;
            cg-spaces) printf "$2\n" $move; continue ;;
        esac
        printf 'thinking\n%s and some text\r\n' "$move"
    done
    exit
}

case $fault in
    cg*) codingame "$@" ;;
    stillborn) echo "no such library" >&2; exit 7 ;;
    noisy) printf 'Welcome \377\n' ;;
    stubborn) sleep 600 & echo $! >> pids; echo $$ >> pids ;;
esac

while read -r command rest; do
    case $command in
        ugi)
            [ "$fault" = ultimate-only ] && echo "option name Rules type combo default standard var standard"
            printf 'ugiok \r\n' ;;
        isready) echo readyok ;;
        position) taken=$rest ;;
        go)
            case $rest in *-*) exit 9 ;; esac
            case $fault in
                crash) echo "out of cheese" >&2; exit 3 ;;
                orphan) sleep 60 & exit 4 ;;
                hang | stubborn) echo >> thinking; sleep 60 ;;
                illegal) echo "bestmove i9"; continue ;;
                slow) sleep 0.05 ;;
                waits) echo $$ > thinking; while [ ! -e go-on ]; do sleep 0.01; done ;;
                unsure) printf 'info score cp 7\ninfo score cp 500 lowerbound\n' ;;
                traceback) printf 'Traceback:\n  line 1\nKeyError\n' >&2; exit 1 ;;
                noisy)
                    echo "bestmove i9" >&2
                    head -c 2000000 /dev/zero >&2
                    head -c 2000000 /dev/zero
                    echo ;;
            esac
            for square in a1 b1 c1 a2 b2 c2 a3 b3 c3; do
                case $taken in *$square*) ;; *) break ;; esac
            done
            echo "bestmove $square ponder a1" ;;
        quit) [ "$fault" = stubborn ] || exit ;;
    esac
done
[ "$fault" != stubborn ] || wait
