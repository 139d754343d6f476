- repo: <repository>
  rev: <revision>
  hooks:
    - id: factlint
