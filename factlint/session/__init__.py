"""What one agent session has changed and been told, and what the gate answers it."""
