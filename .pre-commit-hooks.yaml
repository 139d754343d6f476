- id: factlint
  name: factlint
  description: Checks that the imports, APIs, files and config keys which a change uses exist.
  entry: factlint pre-commit
  language: python
  # A commit that only deletes files passes no names, and can still strand the rest.
  always_run: true
  require_serial: true
  stages: [pre-commit, pre-push, manual]
  minimum_pre_commit_version: "3.2.0"
