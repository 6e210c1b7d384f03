loader: loader.py:load
# The loader reads nothing but this folder and pinned weights, so DVC may reuse its results.
revision: "1"
