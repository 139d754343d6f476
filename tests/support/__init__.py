"""What the tests share: real git repositories and real environments."""
