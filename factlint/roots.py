"""Finds a working tree without running git, for the hook's client."""

import os


def working_tree_root(folder: str) -> str:
    """The nearest folder at or above this one that has a `.git`; empty if there is none."""
    folder = os.path.realpath(folder)
    while not os.path.lexists(os.path.join(folder, ".git")):
        folder, name = os.path.split(folder)
        if not name:
            return ""
    return folder
