"""The build's folder: its evaluation data, and the models that cases share, each made when first asked for."""

import json
import shutil
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import minilm
import pandas as pd
import tfidf
from function_folder import write_function

TASKS = {"sst2": "sentiment", "imdb": "sentiment", "agnews": "topic", "snli": "nli"}
EVALUATION_ROWS = {"sst2": 1500, "imdb": 1500, "agnews": 1000, "snli": 1200}
MINILM_ROWS = {"sst2": 3000, "agnews": 1200, "snli": 5000}
TFIDF_ROWS = {"sst2": 5000, "imdb": 5000, "agnews": 7000}


@dataclass(frozen=True)
class Workspace:
    """Where the public data is read, and where everything is built."""

    data: Path
    root: Path

    def training_rows(self, model: str) -> tuple[pd.DataFrame, pd.DataFrame]:
        """Return the rows on which a shared model is trained, and the rest of the training split."""
        dataset = model.split("-")[0]
        count = (MINILM_ROWS if "minilm" in model else TFIDF_ROWS)[dataset]
        rows = pd.read_csv(self.data / dataset / "train.csv", keep_default_na=False)
        return rows.iloc[:count], rows.iloc[count:]

    def evaluation_file(self, dataset: str) -> Path:
        """Return a file that holds a seeded sample of the evaluation split."""

        def write(path: Path) -> None:
            rows = pd.read_csv(self.data / dataset / "eval.csv", keep_default_na=False)
            rows.sample(EVALUATION_ROWS[dataset], random_state=0).to_csv(path, index=False)

        return self._once(f"data/{dataset}.csv", write)

    def shared(self, name: str) -> Path:
        """Return a shared model: DATASET-tfidf, DATASET-sgd-SEED or DATASET-minilm-SEED.

        A further -onnx or -int8 names an export, -function the model as a function, and -labels one without scores.
        """
        stem, _, last = name.rpartition("-")

        def write(out: Path) -> None:
            rows, _ = self.training_rows(name)
            if last in ("function", "labels"):
                write_function(self.shared(stem), out, scores=last == "function")
            elif last == "onnx":
                minilm.export(self.shared(stem), out)
            elif last == "int8":
                minilm.export_in_8_bits(self.shared(stem), out)
            elif last == "tfidf":
                tfidf.train(rows, out)
            elif stem.endswith("sgd"):
                tfidf.train(rows, out, trainer=tfidf.stochastic(int(last)))
            else:
                minilm.train(rows, out, seed=int(last))

        return self.folder(f"shared/{name}", write)

    def folder(self, name: str, fill: Callable[[Path], None]) -> Path:
        """Return a folder, which is filled only if no earlier run finished it."""

        def write(path: Path) -> None:
            shutil.rmtree(path, ignore_errors=True)
            path.mkdir()
            fill(path)

        return self._once(name, write)

    def measured(self, name: str, measure: Callable[[], Any]) -> Any:
        """Return a measurement, which is taken only if no earlier run stored it."""
        self._once(f"measured/{name}.json", lambda path: path.write_text(json.dumps(measure(), indent=1)))
        return self.stored(name)

    def stored(self, name: str) -> Any:
        """Return a measurement that has been taken."""
        return json.loads((self.root / f"measured/{name}.json").read_text())

    def _once(self, name: str, write: Callable[[Path], object]) -> Path:
        path = self.root / name
        if not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            partial = path.with_name(f"{path.name}.partial")
            write(partial)
            partial.rename(path)
        return path
