"""Check one model before trusting it with a blog."""
