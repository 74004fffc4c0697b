name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ci-${{ github.ref }}
  cancel-in-progress: true

jobs:
  ci:
    name: Tests, lint and end-to-end runs
    runs-on: ubuntu-latest
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
          fetch-depth: 0
      - run: |
          "$CONDA/bin/conda" create -y -q -p "$RUNNER_TEMP/mamba" --override-channels -c conda-forge micromamba
          sudo ln -s "$RUNNER_TEMP/mamba/bin/micromamba" /usr/local/bin/micromamba
          micromamba create -y -q -p "$RUNNER_TEMP/python" -c conda-forge "python=$(cat .python-version)"
          sudo ln -sf "$RUNNER_TEMP/python/bin/python$(cat .python-version)" /usr/local/bin/
      # Root, because the end-to-end runs install packages and make a network namespace.
      - run: sudo --preserve-env=CI env "PATH=$PATH" GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0=safe.directory GIT_CONFIG_VALUE_0='*' bash .ci/run

  other-systems:
    name: The Action and the command on ${{ matrix.os }}
    strategy:
      fail-fast: false
      matrix:
        os: [windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - id: action
        uses: ./ # zizmor: ignore[self-repository] the checked-out copy is what is tested
        with:
          site: examples/blog
          mode: write
      - name: The command agrees with the Action
        shell: bash
        env:
          CHANGED: ${{ steps.action.outputs.changed }}
        run: |
          test "$CHANGED" -gt 0
          uv run --no-project --with . prelims-action run examples/blog --check
          uv run --no-project --with . prelims-action explain content/posts/aphids.md examples/blog
