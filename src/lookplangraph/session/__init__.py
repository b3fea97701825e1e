"""A robot that takes requests all day: the dialogue and the queue. See docs/site.md.

Start at `session.py`. Each thing that is said becomes a `turn`. What must not wait is dealt with
as it arrives: `halting`, `replies` to questions, and `commands` about the queue. Anything else is
read by the `dialogue`, which answers from memory or puts a task in the `queue`. The `worker` takes
one task at a time to the robot and minds the `battery`, and `scheduling` adds tasks when due.
"""

from lookplangraph.session.session import ConflictError, Session
from lookplangraph.session.turn import Turn

__all__ = ["ConflictError", "Session", "Turn"]
