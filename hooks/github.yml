# Written by `factlint init github`.
name: factlint

on:
  pull_request:
  merge_group:

permissions:
  contents: read

jobs:
  factlint:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "<python>"
      - name: Install factlint
        env:
          FACTLINT_SOURCE: <source>
        run: |
          <venv> "$RUNNER_TEMP/factlint"
          "$RUNNER_TEMP/factlint/bin/pip" install "${FACTLINT_SOURCE:?set this variable to where factlint is installed from}"
      - name: Install the project's packages
        run: |
          <install>
      - name: Check
        run: |
          "$RUNNER_TEMP/factlint/bin/factlint" check --ci --require-environment --format github
