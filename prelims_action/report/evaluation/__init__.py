"""What `eval`, `compare`, `judge` and `model check` say."""
