# The macOS and MSVC jobs have never been run, so they may need mending, and their failure doesn't fail the workflow.
name: Tests

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  linux:
    runs-on: ubuntu-latest
    container: debian:12 # the scripts name Debian's packages
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - run: .ci/run format docs tests clang threads

  untried:
    name: ${{ matrix.name }}
    strategy:
      fail-fast: false
      matrix:
        include:
          - { name: macOS, os: macos-latest }
          - { name: MSVC, os: windows-latest }
    runs-on: ${{ matrix.os }}
    continue-on-error: true
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      # CMake downloads Catch2, fmt, nlohmann/json and oneTBB.
      - run: cmake -S . -B build -DCMAKE_BUILD_TYPE=Debug -DGAMEKIT_WARNINGS_AS_ERRORS=OFF
      - run: cmake --build build --config Debug --parallel 3
      - run: ctest --test-dir build --build-config Debug --parallel 3 --output-on-failure --label-exclude standalone
