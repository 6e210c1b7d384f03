loader: loader.py:load
revision: "1"
