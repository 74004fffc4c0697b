"""A Hugo site: its configuration, its pages, and their front matter and prose."""
