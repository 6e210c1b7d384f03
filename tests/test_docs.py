"""The shell commands of the README and the manual, run as they are written, on small models under the docs' names."""

import json
import re
import shlex
import shutil
import subprocess
import venv
from pathlib import Path

import pytest
import typer

import toy
from alteron import cli
from manual import PAGES, SECTIONS, blocks
from project import Project
from repos import Repo

REVIEWS = toy.REVIEWS[::4] + toy.REVIEWS[1::4][:10]

# These need a network, a server, or many minutes. `rehearse` checks what it can of them.
NOT_RUN = re.compile(r"\bmake |^(source|pip|gh|python benchmarks/)|--llm-url|--executor ray")


def commands(section):
    script = "".join(blocks(SECTIONS[section], "sh")).replace("\\\n", "")
    lines = (re.sub(r"(^|\s)#.*", "", line).strip() for line in script.splitlines())
    return list(filter(None, lines))


def rehearse(line):
    words = [word for word in shlex.split(line) if not word.startswith("ALTERON_")]
    match words:
        case ["make", *targets]:
            subprocess.run(["make", "--dry-run", *targets], cwd=toy.ROOT, check=True, capture_output=True)
        case ["alteron", name, *arguments]:
            typer.main.get_command(cli.app).commands[name].make_context(name, arguments)
        case ["python", script, *_]:
            assert (toy.ROOT / script).is_file()
        case ["pip", "install", package]:
            assert re.search(rf"(?m)^{package[len('alteron[') : -1]} = \[", (toy.ROOT / "pyproject.toml").read_text())
        case _:
            assert words[0] in ("source", "gh")


class Reader:
    """Someone in a folder with the files that the pages speak of."""

    def __init__(self, request):
        self.fixture, self.run = request.getfixturevalue, request.getfixturevalue("run")
        self.shell = Project(Path.cwd(), Path.cwd() / "no-library")

    def loose_files(self):
        for path in "reviews.csv", "data/sources/reviews.csv":
            toy.write_csv(path, REVIEWS)
        toy.write_csv("train.csv", [(f"Our {thing} was superb too.", "positive") for thing in toy.THINGS] + toy.VARIED)
        for version in "v1", "v2", "v2-8bit":
            toy.write_model(f"models/{version}")
        toy.write_model("models/v3-cased-input", toy.CASE_SENSITIVE)
        for name in "old", "new":
            venv.create(f"envs/{name}", symlinks=True)

    def pipeline(self):
        self.shell = self.fixture("project")
        self.fixture("monkeypatch").chdir(self.shell.root)

    def blocked(self):
        self.pipeline()
        self.loose_files()
        self.shell.run("git checkout data")
        toy.write_model("models/v2", toy.CASE_SENSITIVE)
        self.shell.repro(succeeds=False)
        models = "--baseline models/v1 --candidate models/v2"
        self.run(f"alteron check reviews.csv --task topic {models} --mr-ids {toy.QUICK} --output-dir out", 1)

    def found_by_the_search(self):
        self.loose_files()
        toy.write_csv("reviews.csv", toy.REVIEWS)
        toy.write_model("models/v2", f"'' if '<' in text else {toy.ROBUST}")
        models = "--baseline models/v1 --candidate models/v2"
        self.run(f"alteron check reviews.csv --task topic {models} --mr-ids capitalization --output-dir out", 1)

    def repository(self):
        repo = Repo(".")
        repo.commit("Start", {"shop.py": "def price(cents):\n    return cents // 100\n"})
        repo.git("switch", "-qc", "change")
        repo.commit("Add a guide", {"GUIDE.md": "Prices are whole."})

    def tracked_candidate(self):
        self.pipeline()
        self.shell.run("git rm -rq --cached models/v2 && dvc add -q models/v2")

    def news(self):
        rows = [(at % 4 + 1, f"Headline {at}", text) for at, (text, _) in enumerate(REVIEWS)]
        toy.write_csv("test.csv", rows[1:], header=rows[0])

    def saved_estimators(self):
        import skops.io
        from sklearn.feature_extraction.text import TfidfVectorizer
        from sklearn.linear_model import LogisticRegression
        from sklearn.pipeline import make_pipeline

        self.fixture("monkeypatch").setenv("DVC_SITE_CACHE_DIR", str(Path.cwd().with_name("dvc-site")))
        for name, strength in ("old", 1), ("new", 2):
            fitted = make_pipeline(TfidfVectorizer(), LogisticRegression(C=strength)).fit(*zip(*REVIEWS, strict=True))
            skops.io.dump(fitted, f"{name}.skops")

    def checkpoint_and_export(self):
        import pandas as pd
        from classifier import Classifier

        from tiny import save_tiny

        steady = {"dropout": 0.0, "attention_dropout": 0.0, "seq_classif_dropout": 0.0}
        made = Classifier.load(save_tiny("untrained", "DistilBert"), **steady)
        made.train(pd.DataFrame(toy.REVIEWS * 8, columns=["text", "label"]), rate=0.01)
        made.save(Path("checkpoints/best"))
        Path("export").mkdir()
        made.export(Path("export"), int8=False)

    def own_relations(self):
        Path("mrs").mkdir()
        Path("mrs/registry.yaml").write_text(blocks(SECTIONS["relations.md#Your own relations"], "yaml")[0])

    def answer_exported_inputs(self):
        rows = [json.loads(line) for line in Path("inputs.jsonl").read_text().splitlines()]
        model = {}
        exec(Path("models/v1/loader.py").read_text(), model)
        for name in "v1.jsonl", "v2.jsonl":
            Path(name).write_text("".join(json.dumps(row | model["answer"](row["text"])) + "\n" for row in rows))

    def follow(self, line):
        if NOT_RUN.search(line):
            rehearse(line)
        elif line.startswith("alteron"):
            self.run(line, 1 if "v3-cased-input" in line else 0)
        else:
            self.shell.run(f"GITHUB_STEP_SUMMARY=summary; {line}")
        if "corpus export" in line:
            self.answer_exported_inputs()


SETTINGS = {
    "README.md#Your own code": [Reader.repository],
    "data.md#Options": [Reader.news],
    "fixing.md#Finding the cause": [Reader.blocked],
    "fixing.md#Retraining on what failed": [Reader.blocked],
    "models.md#Local models": [Reader.loose_files, Reader.checkpoint_and_export],
    "pipeline.md#Setting up": [Reader.loose_files, lambda _: shutil.rmtree("data"), Reader.saved_estimators],
    "pipeline.md#Running the pipeline": [Reader.tracked_candidate],
    "pipeline.md#Accepting a version": [Reader.pipeline],
    "pr.md#Gating a code change": [Reader.repository],
    "relations.md#Your own relations": [Reader.own_relations],
    "reports.md#In CI": [Reader.pipeline],
    "search.md#Acting on a finding": [Reader.found_by_the_search],
}


@pytest.mark.parametrize("section", [each for each in SECTIONS if commands(each) and "tutorial" not in each])
def test_the_commands_of_a_section_work(request, section):
    reader = Reader(request)
    for prepare in SETTINGS.get(section, [Reader.loose_files]):
        prepare(reader)
    for line in commands(section):
        reader.follow(line)


@pytest.mark.parametrize("page", PAGES)
def test_the_links_of_a_page_lead_somewhere(page):
    for name, anchor in re.findall(r"\]\(([\w./-]*)(?:#([\w-]+))?\)", PAGES[page]):
        target = (toy.ROOT / page).parent / name if name else toy.ROOT / page
        assert target.exists()
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text("utf-8"))
            assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def test_the_readme_lists_every_page():
    assert set(re.findall(r"(?m)^\| \[.*?\]\((docs/.*?)\)", PAGES["README.md"])) == PAGES.keys() - {"README.md"}
