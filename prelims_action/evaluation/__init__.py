"""Measure recommendations and models: scores for each query, and the statistics over them."""
