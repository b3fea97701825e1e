"""The scene graph and the rules of the world: pure code, with no I/O and no model."""
