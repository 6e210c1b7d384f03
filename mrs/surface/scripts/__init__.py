"""Relations for the ways of writing that one script leaves open. An example goes in, and edits come out.

Each file is one relation. These scripts have no capitals, so `cjk-punctuation` and `optional-marks` block in place of
`capitalization`.
"""
