"""Make one of the paper's four versions of a task's classifier: TASK VERSION."""

import sys
from pathlib import Path

import pandas as pd
import public_data
import yaml
from classifier import Classifier

PARAMS = yaml.safe_load(Path("params.yaml").read_text(encoding="utf-8"))
STUDENT_LAYERS = [0, 2, 5]


def training_rows(task: str, part: int) -> pd.DataFrame:
    sizes = PARAMS["tasks"][task]
    return pd.concat(public_data.read(name, "train")[part * size : (part + 1) * size] for name, size in sizes.items())


def make(task: str, version: str) -> None:
    models, rate = Path("work/models", task), PARAMS["learning_rate"]
    first, second = training_rows(task, 0), training_rows(task, 1)
    match version:
        case "v1_base":
            labels = dict(enumerate(sorted(set(first["label"]))))
            made = Classifier.load(PARAMS["pretrained"]["hub"], PARAMS["pretrained"]["revision"], id2label=labels)
            made.tokenizer.model_max_length = PARAMS["max_length"]
            made.train(first, rate)
            made.save(models / version)
        case "v2_retrain":
            made = Classifier.load(models / "v1_base")
            made.train(second, rate)
            made.save(models / version)
        case "v3_distilled":
            made = Classifier.load(models / "v2_retrain")
            made.keep_layers(STUDENT_LAYERS)
            made.train(pd.concat([first, second]), rate, teacher=Classifier.load(models / "v2_retrain"))
            made.save(models / version)
        case "v4_quantized":
            Classifier.load(models / "v3_distilled").export(models / version, int8=True)
        case _:
            raise SystemExit(f"No version {version}. See versions in dvc.yaml.")


if __name__ == "__main__":
    make(*sys.argv[1:])
