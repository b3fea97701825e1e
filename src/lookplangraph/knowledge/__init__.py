"""Common sense about things and words, kept as data files. A site's file adds to it.

Start at `classes.yaml`, which gives the names, kinds and abilities of classes, and at
`skills.yaml`. Each data file explains its format at the top, and `table` loads one. Ask about a
class through a scene's `domain.classes`, which also knows the site's own. `words` has the package's
rules for singulars and plurals.
"""

from functools import cache
from importlib.resources import files
from typing import Any

import yaml


@cache
def table(name: str) -> Any:
    """The content of `NAME.yaml` in this package. It is shared, so leave it unchanged."""
    text = files(__name__).joinpath(f"{name}.yaml").read_text(encoding="utf-8")
    return yaml.load(text, Loader=getattr(yaml, "CSafeLoader", yaml.SafeLoader))
