"""Where modules lie: in the tree, in the environment, or nowhere until a build."""
