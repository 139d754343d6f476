"""Readers of ground truth. They answer questions and pass no verdicts."""
