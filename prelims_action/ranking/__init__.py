"""From vectors to lists, in numpy alone."""
