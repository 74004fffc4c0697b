"""The links from post to post, which are a referee even on a blog with no tags."""
