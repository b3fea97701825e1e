"""The five methods that the paper compares itself with. See docs/reference/paper-methods.md."""
