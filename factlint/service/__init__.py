"""The resident process that keeps one working tree warm, and its thin client."""
