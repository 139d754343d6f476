factlint:
  stage: <stage>
  image: python:<python>
  needs: []
  inherit:
    default: [tags]
  variables:
    GIT_DEPTH: "0"
    FACTLINT_SOURCE: <source>
  script:
    - |
      <venv> /tmp/factlint
      /tmp/factlint/bin/pip install "${FACTLINT_SOURCE:?set this variable to where factlint is installed from}"
    - |
      <install>
    - /tmp/factlint/bin/factlint check --ci --require-environment --format gitlab > gl-code-quality-report.json
  artifacts:
    when: always
    reports:
      codequality: gl-code-quality-report.json
