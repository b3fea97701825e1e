"""Trains the embedded reader on sentences that this package generates."""
