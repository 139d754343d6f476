"""The targets that task runners know: make, just and npm."""
