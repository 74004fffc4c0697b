"""Read front matter as Hugo does, and change one key of it without touching another byte."""
