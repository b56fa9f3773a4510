"""Where the GPUs' time went."""
