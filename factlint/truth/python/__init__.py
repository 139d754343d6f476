"""Python source, modules and classes, read without running them.

Each folder answers one question, and imports only from those before it. Start at the named file.

- `syntax`: what does one file say? `source`.
- `locations`: where is a module? `modules`.
- `resolution`: what does a name stand for? `symbols`.
- `words`: could anything define this word? `vocabulary`.
- `paths`: which file does an expression name? `values`.
- `imports`: can this file import that module? `importability`.
- `members`: does a module or a class have this name? `lookup` and `classes`.
- `values`: can the value before a dot have this member? `receivers`.
- `calls`: does a call take this keyword? `callees`, then `keywords`.
"""
