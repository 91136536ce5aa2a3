#!/bin/sh
# Stands in for a compiler, and adds the sanitizers' flags. They need a program that is neither static nor stripped.
links=yes
for word; do
    shift
    case $word in
        -static | -s | -g0) continue ;;
        -c | -S | -E | -M | -MM | -r | -shared | -fsyntax-only | *-header) links=no ;;
    esac
    set -- "$@" "$word"
done
if [ $links = yes ]; then
    exec @COMPILER "$@" @FLAGS @LINKING
fi
exec @COMPILER "$@" @FLAGS
