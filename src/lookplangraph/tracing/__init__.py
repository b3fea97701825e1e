"""Records an episode step by step, so that it can be replayed."""
