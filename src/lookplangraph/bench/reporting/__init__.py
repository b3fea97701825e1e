"""Turns finished runs into comparisons, tables and pages."""
