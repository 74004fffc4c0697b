"""From a run on the committed tree to a commit and a pull request."""
