"""Turns pictures into observations."""
