"""A robot that takes requests all day: the dialogue and the queue. See docs/site.md.

Start at `session.py`. Each thing that is said becomes a `turn`. The `reception` deals at once with
what must not wait: `halting`, `replies` to questions, and `commands` about the queue. The
`dialogue` reads anything else, with `teaching`, `correcting`, `recounting` and `scheduling` for
the session's own phrases, and either answers it or puts a task in the `queue`. The `worker` takes
one task at a time to the robot and minds the `battery`. The `timekeeper` adds tasks when due.
"""

from lookplangraph.session.router import ConflictError
from lookplangraph.session.session import Session
from lookplangraph.session.turn import Turn

__all__ = ["ConflictError", "Session", "Turn"]
