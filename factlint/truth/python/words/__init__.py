"""Whether anything, in the repository or installed, could define a word."""
