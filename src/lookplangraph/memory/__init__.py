"""What the robot believes, during a run and from one run to the next. Start at `memory.py`.

- `records.py` keeps one record for each fact, and `beliefs.py` keeps the scene graph in step.
- `from_looks.py`, `from_surveys.py`, `from_actions.py` and `from_statements.py` update those from
  each source. `association.py` decides which known object each sighting is of.
- `safety_register.py` holds what the robot must still put right, and its alarms.
- `saving.py` and `loading.py` write and read what lasts, whose form is in `file_format.py`.
- `text_view.py` shows memory to a language model, and `differences.py` shows it to a person.
"""

from lookplangraph.memory.association import Changes
from lookplangraph.memory.memory import Memory

__all__ = ["Changes", "Memory"]
