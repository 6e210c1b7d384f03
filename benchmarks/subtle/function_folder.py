"""Write a folder that offers a model only as a function, through a loader that needs nothing outside the folder."""

import ast
import inspect
import shutil
from collections.abc import Callable
from pathlib import Path

import predictors
from predictors import Predict

Wrapper = Callable[[Predict], Predict]
LOADER = """import html
import re
import unicodedata
from pathlib import Path

from predictors import Answer, Input, Predict, load_predictor, overruled, preprocessed


{wrapper}


def load(model_dir):
    predict = wrap(load_predictor(Path(model_dir) / "inner"))
    return lambda inputs: [{answer} for answer in predict(list(inputs))]
"""


def unchanged(predict: Predict) -> Predict:
    """Serve the model as it is."""
    return predict


def write_function(model: Path, out: Path, wrapper: Wrapper = unchanged, *, scores: bool = True) -> None:
    """Serve a model through a wrapper. The wrapper's source is copied, so it may use only what LOADER imports."""
    function = ast.parse(inspect.getsource(wrapper)).body[0]
    assert isinstance(function, ast.FunctionDef)
    function.name, function.decorator_list = "wrap", []
    del function.body[0]  # the docstring, which would give the case away
    shutil.copytree(model, out / "inner")
    shutil.copy(predictors.__file__, out)
    answer = "answer" if scores else 'answer["label"]'
    (out / "serve.py").write_text(LOADER.format(wrapper=ast.unparse(function), answer=answer))
    (out / "model.yaml").write_text('loader: serve.py:load\nrevision: "1"\n')
