"""What frameworks derive at run time, worked out from their declarations."""
