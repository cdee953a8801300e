#!/usr/bin/env bash
# Installs Doxygen if it is missing, builds the API reference and prints the path of its first page.
# It fails on any warning, such as a public name with no comment.
set -euo pipefail
source "$(dirname "${BASH_SOURCE[0]}")/../cmake/setup.sh"

need_packages doxygen
export GAMEKIT_REFERENCE_DIR=$GAMEKIT_BUILD_DIR/reference
rm -rf "$GAMEKIT_REFERENCE_DIR"
mkdir -p "$GAMEKIT_REFERENCE_DIR"
cd "$GAMEKIT_ROOT"
doxygen docs/Doxyfile
printf '%s\n' "$GAMEKIT_REFERENCE_DIR/html/index.html"
