"""The operator's console in a browser. Start at `routes.py`; docs/running.md lists the routes.

`server` runs them in a thread, and each request passes the `request_checks`. All that the page
shows is put together by `state` and `task_progress`, so the scripts in `page/` only poll and draw.
`map_routes` serves the second page, on which the map is corrected.
"""
