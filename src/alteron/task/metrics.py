"""The metrics that count right answers, by the names that reports give them."""

ACCURACY = "accuracy"
CLASS_RECALL = "class-recall"
NEGATIVE_FLIPS = "negative-flips"
SUBGROUP = "accuracy:with"
MUST_PASS = "must-pass"
REPEATABILITY = "serving:repeats"
BATCHING = "serving:batches"

METRICS = (ACCURACY, CLASS_RECALL, NEGATIVE_FLIPS, MUST_PASS)
