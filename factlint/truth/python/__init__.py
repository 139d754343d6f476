"""Python source, modules and classes, read without running them."""
