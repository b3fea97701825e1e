"""What the robot believes, during a run and from one run to the next.

Start at `memory.py`. Each fact has one record (`records.py`), and the `from_*` files say what
looks, surveys, actions and hearsay teach. `ledger.py` holds what must still be put right.
`news.py` and `loading.py` save and restore beliefs.
"""

from lookplangraph.memory.association import Changes
from lookplangraph.memory.memory import Memory

__all__ = ["Changes", "Memory"]
