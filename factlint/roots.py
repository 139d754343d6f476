"""Finds a working tree, and a path's place in it, without running git, for the hook's client."""

import os


def working_tree_root(folder: str) -> str:
    """The nearest folder at or above this one that has a `.git`; empty if there is none."""
    folder = os.path.realpath(folder)
    while not os.path.lexists(os.path.join(folder, ".git")):
        folder, name = os.path.split(folder)
        if not name:
            return ""
    return folder


def path_in_tree(root: str, path: str) -> str:
    """The repository's name for an absolute path; empty if it lies outside."""
    try:
        real = os.path.realpath(path)
    except ValueError:
        return ""
    return real[len(root) + 1 :].replace(os.sep, "/") if real.startswith(root + os.sep) else ""
