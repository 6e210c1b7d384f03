"""The central calculation: did the candidate get worse than the baseline, by more than the policy allows?

Two snapshots' `Results` and a `Comparison` (the task, the policy and the corpus) go in, and a `Verdict` comes out.
Nothing here reads a file or runs a model. Read `verdict.py` first, which puts the steps together, and then
`evidence.py`, which holds the rule that turns counts into a finding.
"""
