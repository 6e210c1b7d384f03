loader: loader.py:load
revision: "2"
batch_size: 16
labels: {POSITIVE: positive}
