"""GitHub and GitLab workflows."""
