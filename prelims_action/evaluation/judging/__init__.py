"""Blind judging: what is shown, what is kept, and what it says of each variant."""
