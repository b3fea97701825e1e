"""Recognises a few kinds of words by pattern, with no model and no knowledge of the site.

Start at `patterns.py`, which puts a sentence into the plain form that the patterns expect. `stops`
tells whether words may mean stop, `answers` whether they answer an open question, and `times`
finds the time in a request.
"""
