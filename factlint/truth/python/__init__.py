"""Python source, modules and classes, read without running them.

Where to start, by question:

- What does one file say? `source` parses and indexes it, and `definitions` reads a definition.
- Where does an import lead? `roots` and `search_path` give the folders, `modules` searches them,
  and `imports` gives the verdict.
- What does a name mean? `symbols` resolves it, and `lookup` says whether it exists.
- Does a value have a member? `receivers` decides, from `inference` (the type), `classes` and
  `subclasses` (its members), and `doubts` and `proxies` (why the type may be wrong).
- Does a call take a keyword? `callees` finds what runs, and `keywords` reads its parameters.
- Could anything define this word? `vocabulary` asks the repository and `installed_words`.
- Does the code expect the failure? `guards`, from `conditions` and `handlers`.
- Which file does an expression name? `path_values`.
"""
