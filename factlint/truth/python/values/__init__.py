"""What a value may be, and so whether it can have a member."""
