"""Submissions in from a learning-management system, and marks back out to it."""
