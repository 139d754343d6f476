"""What a call runs, and which keywords that takes."""
