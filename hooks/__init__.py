"""The host configurations that `factlint init` installs, as data."""
