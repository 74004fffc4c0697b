"""Scan, embed what is missing, rank, plan the edits, apply them."""
