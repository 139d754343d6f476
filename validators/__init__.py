"""Built-in validators. They use only `factlint.api`, as any plugin does."""
