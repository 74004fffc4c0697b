"""The two doors to the pipeline: the command line and the GitHub Action."""
