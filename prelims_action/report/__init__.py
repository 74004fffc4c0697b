"""What a run says: in a terminal, as JSON, and as Markdown."""
