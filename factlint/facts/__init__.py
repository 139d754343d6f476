"""The facts that an edit depends on: gathered, ranked and cut to a budget."""
