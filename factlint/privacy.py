"""Folders that are the user's alone. The hook's client uses this, so it imports next to nothing."""

import os


def is_private(folder: str) -> bool:
    try:
        status = os.lstat(folder)
    except OSError:
        return False
    return os.name == "nt" or (status.st_uid == os.getuid() and status.st_mode & 0o777 == 0o700)


def made_private(folder: str) -> bool:
    """Whether the folder, made now if need be, is private and can be written."""
    try:
        os.makedirs(folder, mode=0o700, exist_ok=True)
    except OSError:
        return False
    return is_private(folder) and os.access(folder, os.W_OK)
