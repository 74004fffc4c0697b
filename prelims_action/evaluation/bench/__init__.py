"""Compare embedding models on texts that are known to be translations of each other."""
