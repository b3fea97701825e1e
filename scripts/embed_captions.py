"""Stores the embedded vision's vectors for the names in knowledge/sights.yaml."""

from lookplangraph.models.vision.captions import Captions
from lookplangraph.models.vision.detector import Detector
from lookplangraph.models.vision.matcher import Matcher
from lookplangraph.perception.class_names import caption
from lookplangraph.perception.embedded.labels import FOR_MAPPING

if __name__ == "__main__":
    for model in (Detector(), Matcher()):
        Captions(model).store([caption(name) for name in FOR_MAPPING])
