"""Presents runs that are already stored in folders. Nothing here plays a task.

`paired.py` compares two runs task by task, for `lookplangraph versus`. For `lookplangraph report`,
`html_report.py` writes a page with scores and replays, and `export.py` a table or a plot.
"""
