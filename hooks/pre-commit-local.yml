- repo: local
  hooks:
    - id: factlint
      name: factlint
      entry: <command>
      language: <language>
      always_run: true
      require_serial: true
      stages: [pre-commit, pre-push, manual]
