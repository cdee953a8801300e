#!/usr/bin/env bash
# Installs what is missing, then builds one example with optimisation and runs it.
# Usage: examples/run.sh [NAME [ARGS...]]        NAME defaults to fleet; --list prints the names
set -euo pipefail
source "$(dirname "${BASH_SOURCE[0]}")/../cmake/setup.sh"

list_examples() {
    local source
    for source in "$GAMEKIT_ROOT"/examples/*.cpp "$GAMEKIT_ROOT"/examples/*/*.cpp; do
        [[ -e $source ]] || continue
        source=${source#"$GAMEKIT_ROOT"/examples/}
        printf '%s\n' "${source%%[/.]*}"
    done | sort -u
}

name=${1:-fleet}
(($# == 0)) || shift
case $name in
--list)
    list_examples
    exit
    ;;
-h | --help)
    printf 'Usage: examples/run.sh [NAME [ARGS...]]\nExamples: %s\n' "$(list_examples | xargs)"
    exit
    ;;
esac
grep -qxF -- "$name" <<<"$(list_examples)" || die "no example is named \"$name\"; choose from: $(list_examples | xargs)"

need_build_tools
# includes PATTERN: whether the example includes such a header.
includes() { grep -rqsE "^#include <($1)" "$GAMEKIT_ROOT/examples/$name" "$GAMEKIT_ROOT/examples/$name.cpp"; }
if [[ -d $GAMEKIT_ROOT/examples/$name ]] || includes '(gamekit/)?(fmt|json|nlohmann)'; then
    want_packages libfmt-dev nlohmann-json3-dev
fi
! includes SDL || need_packages libsdl2-dev
! includes box2d || need_packages libbox2d-dev
! includes lua || need_packages liblua5.4-dev
! includes Jolt || use_jolt
! includes '(gamekit/)?enet' || need_packages libenet-dev libsodium-dev libzstd-dev
! includes imgui || install_packages libimgui-dev || say "going on without the inspector"

unused_parts=""
grep -rqs definitionsJsonSchema "$GAMEKIT_ROOT/examples/$name"{,.cpp} || unused_parts+=";json_schema"

includes gamekit/json || unused_parts+=";json"
includes 'gamekit/e?net' || unused_parts+=";net"
includes 'gamekit/(e?net|wire)' || unused_parts+=";wire"
includes 'gamekit/(imgui|reflection)' || unused_parts+=";reflection"
includes gamekit/mods || unused_parts+=";mods"

# The build talks on stderr, so that stdout is the example's alone.
build=$GAMEKIT_BUILD_DIR/examples
configure_build "$GAMEKIT_ROOT" "$build" --log-level=WARNING -DCMAKE_BUILD_TYPE=Release -DGAMEKIT_BUILD_TESTS=OFF \
    -DGAMEKIT_WARNINGS_AS_ERRORS=OFF -DGAMEKIT_EXAMPLES="$name" -DGAMEKIT_SKIP_PARTS="$unused_parts" >&2
run_build "$build" "example_$name" >&2
exec "$build/examples/bin/$name" "$@"
