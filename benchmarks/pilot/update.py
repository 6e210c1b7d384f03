"""Make one update of the ground truth: KIND NAME BASELINE TARGET. KIND is `faults` or `harmless`."""

import sys
from importlib import import_module
from pathlib import Path

from classifier import Classifier

if __name__ == "__main__":
    kind, name, baseline, target = sys.argv[1:]
    getattr(import_module(kind), name)(Classifier.load(baseline), Path(target))
