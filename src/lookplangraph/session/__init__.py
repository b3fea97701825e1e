"""Takes requests from several people all day, and answers or queues each. See docs/site.md.

Start at `session.py`. Each thing that is said becomes a `turn`, and takes this path:

1. The `router` notes who is speaking (`speakers`). It acts at once on a stop, on an answer to a
   question, or on a command about the queue.
2. The `dialogue` works out what any other turn means, with the `handlers/` and the agent's reader,
   which it reaches through a `turn_reader`. It replies at once if memory is enough.
3. A task waits in the `queue`, until the `worker` runs it on the robot. The worker also keeps the
   `battery` charged, and the `timekeeper` adds the scheduled tasks.

`phrases/` has the patterns for stops, answers and times. `goals` makes the goals of an undo and of
a resumed task, and `listing` words what the site keeps.
"""

from lookplangraph.session.router import ConflictError
from lookplangraph.session.session import Session
from lookplangraph.session.turn import Turn

__all__ = ["ConflictError", "Session", "Turn"]
