"""Scores of a run against gold answers, and the analysis of its errors."""
