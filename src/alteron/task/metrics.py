"""The metrics that count right answers, by the names that reports give them."""

ACCURACY = "accuracy"
F1 = "f1"
MACRO_F1 = "macro-f1"
RANK_CORRELATION = "rank-correlation"
MEAN_ERROR = "mean-error"
MEAN_SCORE = "score:mean"
SCORE_SPREAD = "score:spread"
CLASS_RECALL = "class-recall"
CLASS_PRECISION = "class-precision"
NEW_CLASS = "class:new"
MISSING_CLASS = "class:missing"
UNKNOWN_CLASS = "class:never-given"
STRAY_CLASS = "class:no-examples"
FLOOR = "floor:"
"""How the name of each floor begins."""
DISAGREEMENT = "traffic:agreement"
CLASS_SHARE = "traffic:share"
TRAFFIC_ACCURACY = "traffic:accuracy"
TRAFFIC_MISTAKES = "traffic:mistakes"
TRAFFIC_MEAN_ERROR = "traffic:mean-error"
TRAFFIC_RANK_CORRELATION = "traffic:rank-correlation"
TRAFFIC_RECALL = "traffic:recall"
TRAFFIC_PRECISION = "traffic:precision"
NEGATIVE_FLIPS = "negative-flips"
SUBGROUP = "accuracy:with"
MUST_PASS = "must-pass"
REPEATABILITY = "serving:repeats"
BATCHING = "serving:batches"

HEADLINES = {
    ACCURACY: "Accuracy",
    F1: "F1",
    MACRO_F1: "Macro F1",
    MEAN_ERROR: "Mean error",
    RANK_CORRELATION: "Rank correlation",
}
"""The metrics of a whole task, each with its name in a sentence."""
TRAFFIC_HEADLINES = (TRAFFIC_ACCURACY, TRAFFIC_MISTAKES, TRAFFIC_MEAN_ERROR, TRAFFIC_RANK_CORRELATION)
"""Those that the labels of to_label.csv give."""
ON_TRAFFIC = {CLASS_RECALL: TRAFFIC_RECALL, CLASS_PRECISION: TRAFFIC_PRECISION}
OF_EACH_CLASS = (*ON_TRAFFIC, *ON_TRAFFIC.values())
METRICS = (*HEADLINES, CLASS_RECALL, CLASS_PRECISION, NEGATIVE_FLIPS, MUST_PASS)
"""The names that a relation could have, and so may not."""
