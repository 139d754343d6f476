name: factlint
description: Checks that the imports, APIs, files and config keys which a change uses exist.

inputs:
  base:
    description: The revision to compare with. By default it follows from the event.
    default: ""
  python:
    description: The project's environment or interpreter, if it is not found unaided.
    default: ""
  require-environment:
    description: Set to false to pass when Python files have no environment to be checked against.
    default: "true"
  working-directory:
    description: Where the repository is checked out.
    default: .

runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v6
      with:
        python-version: "3.13"
        # The project's own Python stays first on the PATH.
        update-environment: false
    - name: Install factlint
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
        SCRIPTS: ${{ runner.os == 'Windows' && 'Scripts' || 'bin' }}
      run: |
        "$PYTHON" -I -m venv "$RUNNER_TEMP/factlint"
        "$RUNNER_TEMP/factlint/$SCRIPTS/pip" install --quiet "$GITHUB_ACTION_PATH"
    - name: Check
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        BASE: ${{ inputs.base }}
        ENVIRONMENT: ${{ inputs.python }}
        REQUIRE_ENVIRONMENT: ${{ inputs.require-environment }}
        SCRIPTS: ${{ runner.os == 'Windows' && 'Scripts' || 'bin' }}
      run: |
        options=(--format github --python "$ENVIRONMENT")
        if [ -n "$BASE" ]; then options+=("--base=$BASE"); else options+=(--ci); fi
        if [ "$REQUIRE_ENVIRONMENT" != false ]; then options+=(--require-environment); fi
        "$RUNNER_TEMP/factlint/$SCRIPTS/factlint" check "${options[@]}"
