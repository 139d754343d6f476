"""Git and snapshots: a repository as a before and an after."""
