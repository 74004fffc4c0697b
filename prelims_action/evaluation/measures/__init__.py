"""Scores for each post or pair. Nothing here knows of sites, intervals or reports."""
