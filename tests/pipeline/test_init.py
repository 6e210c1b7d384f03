"""`alteron init`, with real git and DVC."""

import json
import shutil
from pathlib import Path

import pytest
import yaml
from ruamel.yaml import YAML

import toy
from alteron.config.params import read_params
from alteron.models.recognise import from_parts
from alteron.pipeline.init.merge import with_keys, with_pipeline
from alteron.pipeline.templates import template
from project import Project

WORKFLOW = Path(".github/workflows/alteron.yml")
TRAINING = """# Training comes first.
stages:
    train:  # writes the candidate
        cmd: mkdir -p models && cp -r recipe models/${trained}
        deps: [recipe]
        outs:
        - models/${trained}

# What we plot.
plots: []
"""
OUR_KEYS = '# Ours.\nbaseline: &baseline "1e3"\ncandidate: new\n# It follows.\nreference: *baseline\n'
OUR_PIPELINE = "vars:\n  - ours.yaml\n\nstages:\n  gate:\n    deps:\n      - report\n"


@pytest.fixture
def init(run, inputs, tmp_path_factory, monkeypatch):
    monkeypatch.setenv("DVC_SITE_CACHE_DIR", str(tmp_path_factory.mktemp("dvc-site")))

    def call(flags="", code=None, data="reviews.csv", baseline="old", candidate="new"):
        models = f"--baseline {baseline} --candidate {candidate}"
        return run(f"alteron init {data} --task topic {models} --mr-ids {toy.QUICK} {flags}", code)

    return call


def load(path):
    return yaml.safe_load(Path(path).read_bytes())


def files():
    return {name: data for name, data in toy.contents(".").items() if not name.startswith((".git/", ".dvc/tmp/"))}


def merged(merge, theirs, ours):
    """Return the text of a file once `merge` has added to it. Its own values must stay, in YAML 1.1 and in 1.2."""
    Path("theirs.yaml").write_bytes(theirs.encode())
    text = merge(Path("theirs.yaml"), ours).decode()
    for read in yaml.safe_load, YAML(typ="safe", pure=True).load:
        before, after = read(theirs) or {}, read(text)
        assert all(repr(after[key]) == repr(before[key]) for key in before.keys() - {"vars", "stages"})
    return text


def step(name):
    return next(step["run"] for step in load(WORKFLOW)["jobs"]["gate"]["steps"] if step.get("name") == name)


def test_the_template_is_the_pipeline_of_this_repository():
    copy = toy.ROOT / "src/alteron/pipeline/templates/pipeline.yaml"
    assert copy.read_bytes() == (toy.ROOT / "dvc.yaml").read_bytes(), f"Run: cp dvc.yaml {copy}"


def test_the_workflow_gates_a_clone_of_a_new_project(init, shell, tmp_path_factory):
    toy.write_model("new", prepare=toy.CASE_SENSITIVE)
    assert "dvc repro gate@pr-fast" in init(code=0).err
    assert "analytics = false" in Path(".dvc/config").read_text().lower()
    assert "check_update = false" in Path(".dvc/config").read_text().lower()
    assert Path("alteron.yaml").read_text().startswith("# yaml-language-server: $schema=alteron.schema.json\n")
    assert toy.read_json("alteron.schema.json")["title"] == "alteron.yaml"
    shell.commit()

    runner = tmp_path_factory.mktemp("runner")
    shell.run(f"git clone -q . {runner}/clone")
    (runner / "gate.sh").write_text(step("Gate"))
    clone = Project(runner / "clone", shell.library)
    gate = "ALTERON_PROFILE=pr-fast GITHUB_STEP_SUMMARY=../summary bash -eo pipefail ../gate.sh; echo exit $?"
    assert clone.run(gate).endswith("exit 1\n")
    summary = (runner / "summary").read_text()
    assert summary.startswith("## Alteron")
    assert "Blocked" in summary
    untracked = clone.run("git status --porcelain -uall").split()[1::2]
    assert untracked == [
        "accepted.json",
        "alteron.lock",
        "dvc.lock",
        "reports/pr-fast/deltas.csv",
        "reports/pr-fast/metrics.json",
    ]

    shutil.rmtree(clone / "models/new")
    assert clone.run(gate).endswith("exit 2\n")
    assert "No verdict" in (runner / "summary").read_text()
    assert set(toy.contents(clone / "reports/pr-fast")) == {"outcome", "report.md"}
    assert (clone / "reports/pr-fast/report.md").read_text().startswith("No verdict: the pipeline failed")


def test_a_training_stage_runs_first_and_its_next_model_is_gated(init, shell):
    toy.write_model("recipe")
    Path("dvc.yaml").write_text(TRAINING)
    Path("params.yaml").write_text("trained: v2  # bump this")
    Path(".gitignore").write_text("/secrets")
    Path("alteron.yaml").write_text("search: false\n")
    shell.run("git init -q && dvc init -q")
    init(code=0, candidate="models/v2")

    pipeline = Path("dvc.yaml").read_text()
    assert pipeline.startswith(TRAINING.partition("\n# What")[0])
    assert "\n# What we plot.\nplots: []\n" in pipeline
    assert Path("params.yaml").read_text().startswith("trained: v2  # bump this\n")
    assert Path(".gitignore").read_text().startswith("/secrets\n")
    assert not Path("models/v2").exists()

    shell.repro()
    assert shell.output.index("cp -r recipe") < shell.output.index("stages.fingerprint")
    assert "Passed: v2" in shell.output
    toy.write_model("recipe", prepare=toy.CASE_SENSITIVE)
    assert shell.repro(succeeds=False) == {"candidate", "diff"}
    assert "Blocked" in shell.output


def test_loaders_in_a_subfolder_of_a_repository_are_not_passed_on_an_old_result(init, shell, monkeypatch):
    shell.run("git init -q && mkdir spam && mv reviews.csv old new spam")
    monkeypatch.chdir("spam")
    shell.root = Path.cwd()
    Path("new/entry.py").write_text("from loader import load\n")
    Path("alteron.yaml").write_text("search: false\n")
    init(code=0, baseline="old/loader.py:load", candidate="new/entry.py:load")
    job = load("../.github/workflows/alteron-spam.yml")["jobs"]["gate"]
    assert job["defaults"]["run"]["working-directory"] == "spam"
    assert job["steps"][-1]["with"]["path"] == "spam/reports/pr-fast"
    assert not Path(".git").exists()

    shell.repro()
    assert "Passed: entry-load" in shell.output
    toy.write_model("new", prepare=toy.CASE_SENSITIVE)
    shell.repro(succeeds=False)
    assert "Blocked" in shell.output


def test_a_second_run_changes_nothing(init):
    Path("dvc.yaml").write_bytes(b"vars:\r\n- size: 3\r\nstages:\r\n  own:\r\n    cmd: echo ${size}")
    Path("alteron.yaml").write_text("regression_threshold: 0.1\n")
    init(code=0)
    assert load("dvc.yaml")["vars"] == [{"size": 3}, "alteron.yaml:profiles"]
    assert b"\n" not in Path("dvc.yaml").read_bytes().replace(b"\r\n", b"")
    assert list(load("alteron.yaml")) == ["regression_threshold", "profiles"]
    toy.edit(WORKFLOW, "ubuntu-latest", "self-hosted")
    before = files()
    assert "is here already" in init(code=0).err
    assert files() == before


@pytest.mark.parametrize(
    ("name", "content", "phrase"),
    [
        ("params.yaml", "corpus: wiki\n", "a key 'corpus' already"),
        ("params.yaml", "profiles: [a]\n", "defines 'profiles'"),
        ("params.yaml", "sizes: [\n  3,  # small\n  9,\n]\n", "add this yourself"),
        ("params.yaml", "a: &a 1\nb:\n- *a  # first\n- *a\n", "add this yourself"),
        ("params.yaml", "size: &baseline 3\n", "add this yourself"),
        ("params.yaml", "- 3\n", "key: value"),
        ("dvc.yaml", "stages:\n  diff:\n    cmd: diff a b\n", "a stage 'diff' already"),
        ("dvc.yaml", "vars:\n  - baseline: bert\n", "defines 'baseline'"),
        ("alteron.yaml", "treshold: 1\n", "unknown key"),
        ("data/sources/reviews.csv", "text,label\n", "exists already"),
        ("data/sources/train.csv", "text,label\n", "reads everything"),
        ("data/corpus/wiki.txt", "Mine.", "the pipeline writes here"),
        ("models/new/weights.bin", "Mine.", "exists already"),
        ("models", "Mine.", "needs a folder"),
        (str(WORKFLOW), "name: Mine\n", "exists already"),
        ("reviews.csv", "a,b\nc,d\n", "--text-column"),
        ("new/model.yaml", "loader: gone.py:load\n", "does not exist"),
    ],
)
def test_a_conflict_or_a_bad_input_is_an_error_before_any_change(init, name, content, phrase):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(content)
    before = toy.contents(".")
    init().failed_with(phrase)
    assert toy.contents(".") == before


def test_data_that_the_pipeline_would_skip_is_an_error(init):
    shutil.copy("reviews.csv", ".hidden.csv")
    init(data=".hidden.csv").failed_with("skips hidden files")
    assert not Path("data").exists()


def test_a_dvc_yaml_that_would_lose_a_comment_gets_the_lines_to_paste(init):
    Path("dvc.yaml").write_text("stages:\n  t:\n    cmd: [\n      echo,  # first\n      date]\n")
    init().failed_with("add this yourself", "alteron.stages.gate")


KEPT = {
    "comments": "# Top.\n\nz: 1  # beside\n\n\n# Above.\na:\n  # Inside.\n  b: [1]\n  # Below.\n# End.\n",
    "quoting": "a: 'x'\n\"b\": \"y\\tz\"\nc: 'it''s'\nd: é 😀\ne: ''\nf: '010'\ng: \"no\"\n",
    "versions of YAML": "on: on\nb: no\nc: 010\nd: 1e3\ne: 12:30\nf: 0o17\ng: [yes, 1_000, -010]\n",
    "spellings": "a: True\nb: null\nc: ~\nd:\ne: 1.10\nf: +1\ng: 0.12345678901234567890\nh: 2020-01-01T10:00:00Z\n",
    "odd numbers": "a: 6.184835084460319e-05\nb: 1234e567\n",
    "anchors": "a: &a\n  x: &n null\nb:\n  <<: *a\n  y: *n\nc: &unused [{k: 1}]\nd: &id001 2\ne: *id001\n",
    "lists at their key's depth": "a:\n- x: 1\n  y:\n  - 2\n",
    "four spaces": "a:\n    b:\n        - x: 1\n          y: 2\n",
    "wide dashes": "a:\n-   x: 1\n    y: 2\n",
    "long lines": f"a: {'word ' * 2000}end\nb: [{'1, ' * 200}1]\n",
    "blocks of text": "a: >-  # folded\n  one\n  two\n\n  three\nb: |\n  x\n    # no comment\n# End.\n",
    "document start": "# Licence.\n---  # here\n# First.\na: 1\n",
    "directive": "%YAML 1.1\n---\na: on\nb: 010\n",
    "byte order mark": "\ufeffa: 1\n",
}


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize("theirs", KEPT.values(), ids=KEPT)
def test_a_file_that_gets_keys_stays_as_it_was_written(inputs, theirs, line_end):
    text = merged(with_keys, theirs.replace("\n", line_end), OUR_KEYS)
    assert text == f"{theirs}\n{OUR_KEYS}".replace("\n", line_end)


@pytest.mark.parametrize(
    ("theirs", "result"),
    [
        ("", OUR_KEYS),
        ("# Nothing yet.", f"# Nothing yet.\n{OUR_KEYS}"),
        ("--- {size: 3}\n...\n", f"---\nsize: 3\n\n{OUR_KEYS}...\n"),
        ("a:   one\n  two  # c\nb: { x: 1 }\n", f"a: one two # c\nb: {{x: 1}}\n\n{OUR_KEYS}"),
        ("a:\n  b: 1\nc:\n    d: 2\n", f"a:\n  b: 1\nc:\n  d: 2\n\n{OUR_KEYS}"),
        ("a: |\n  no line end", f"a: |-\n  no line end\n\n{OUR_KEYS}"),
        ("baseline: '1e3'\n", "baseline: &baseline '1e3'\n\ncandidate: new\n# It follows.\nreference: *baseline\n"),
        ("baseline: &old '1e3'\n", "baseline: &old '1e3'\n\ncandidate: new\n# It follows.\nreference: *old\n"),
    ],
)
def test_a_layout_that_cannot_stay_keeps_its_values_and_comments(inputs, theirs, result):
    assert merged(with_keys, theirs, OUR_KEYS) == result


@pytest.mark.parametrize(
    "value", ["x", "x  # beside", "[x]", "[x]  # beside", "|\n      x", "# beside\n      - {a: 1}", ""]
)
@pytest.mark.parametrize("following", ["plots: []\n", ""])
def test_stages_and_variables_go_above_the_comment_on_the_next_key(inputs, value, following):
    own = f"stages:\n  own:  # trains\n    cmd: {value}\n".replace(" \n", "\n")
    text = merged(with_pipeline, f"vars:\n  - a.json\n\n# Steps.\n{own}\n# Plots.\n{following}", OUR_PIPELINE)
    gate = OUR_PIPELINE.partition("stages:")[2]
    assert text == f"vars:\n  - a.json\n  - ours.yaml\n\n# Steps.\n{own}{gate}\n# Plots.\n{following}"


@pytest.mark.parametrize(
    ("theirs", "result"),
    [
        ("vars:\nstages:\n", "vars:\n  - ours.yaml\nstages:\n  gate:\n    deps:\n      - report\n"),
        (
            "vars: [{a: 1}]\nstages: {}\n",
            "vars:\n  - {a: 1}\n  - ours.yaml\nstages:\n  gate:\n    deps:\n      - report\n",
        ),
        (
            "stages:\n    t:\n        outs:\n        - x\n",
            "stages:\n    t:\n        outs:\n        - x\n\n    gate:\n        deps:\n        - report\n"
            "\nvars:\n- ours.yaml\n",
        ),
    ],
)
def test_stages_and_variables_are_blocks_with_the_files_own_indentation(inputs, theirs, result):
    assert merged(with_pipeline, theirs, OUR_PIPELINE) == result


def test_a_file_that_lacks_nothing_is_not_rewritten(inputs):
    untidy = "other:   [ 1,  # one\n    2 ]   \r\n"
    for merge, ours in (with_keys, OUR_KEYS), (with_pipeline, template("pipeline.yaml")):
        assert merged(merge, untidy + ours, ours) == untidy + ours


def test_a_new_project_gets_the_templates_as_they_are(init):
    init(code=0)
    assert Path("dvc.yaml").read_bytes() == template("pipeline.yaml").encode()
    assert Path("alteron.yaml").read_bytes() == template("policy.yaml").encode()


def test_a_candidate_that_nothing_writes_is_an_error(init):
    init(candidate="models/v2").failed_with("no DVC stage writes it")


def test_a_stage_that_the_gate_could_not_follow_is_an_error(init, shell):
    Path("dvc.yaml").write_text("stages:\n  train:\n    cmd: make\n    deps: [data]\n    outs: [new, models/v2]\n")
    shell.run("git init -q && dvc init -q")
    before = files()
    init().failed_with("the stage 'train' writes it", "models/new")
    init(candidate="models/v2").failed_with("'train' depends on all of data")
    assert files() == before


def test_flags_and_names_reach_params_as_text(init):
    shutil.move("old", "1.10")
    shutil.move("new", "no")
    Path("rows.dat").write_text(
        "".join(f"{int(label == 'positive')};{text} é\n" for text, label in toy.REVIEWS), "cp1252"
    )
    flags = (
        "--no-header --text-column 2 --label-column 1 --encoding cp1252 --labels 0=negative 1=positive --language fr"
    )
    init(flags, 0, data="rows.dat", baseline="1.10", candidate="no")
    params = read_params()
    assert (params.baseline, params.candidate, params.reference) == ("1.10", "no", "1.10")
    assert params.corpus.labels == {"0": "negative", "1": "positive"}
    assert (params.corpus.no_header, params.corpus.encoding, params.corpus.language) == (True, "cp1252", "fr")
    assert Path("data/sources/rows.dat.txt").read_bytes() == Path("rows.dat").read_bytes()


def test_folders_of_classes_and_hub_data_sets_become_files(init, monkeypatch):
    monkeypatch.setattr(pytest.importorskip("datasets").config, "HF_HUB_OFFLINE", True)
    for number, (text, label) in enumerate(toy.REVIEWS[:20]):
        Path("mail", label).mkdir(parents=True, exist_ok=True)
        Path("mail", label, f"{number}.txt").write_text(text)
    toy.write_csv("published/test.csv", toy.REVIEWS[20:50])
    init(code=0, data="mail hf:published")
    assert toy.contents("data/sources/mail") == toy.contents("mail")
    saved = Path("data/sources/published.jsonl").read_text().splitlines()
    assert [tuple(json.loads(line).values()) for line in saved] == toy.REVIEWS[20:50]


def test_model_files_come_with_what_they_need_and_large_ones_go_to_dvc(init, shell):
    for name, size in {"a/model.skops": 9, "b/model.onnx": 6 * 2**20, "b/tokenizer.json": 2, "b/notes.txt": 1}.items():
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_bytes(bytes(size))
    init(code=0, baseline="a/model.skops", candidate="b/model.onnx")
    assert from_parts("a", Path("models/a-model")).options.file == "model.skops"
    assert set(toy.contents("models/b-model")) == {"model.onnx", "tokenizer.json", "model.yaml", ".copied-from"}
    listed = shell.run("git ls-files --cached --others --exclude-standard models").split()
    assert [name for name in listed if "b-model" in name] == ["models/b-model.dvc"]
    assert "models/a-model/model.skops" in listed
    assert load(WORKFLOW)["env"]["ALTERON_EXTRAS"] == "onnx,sklearn"


def test_paths_in_a_yaml_file_still_lead_to_their_files(init):
    Path("words.txt").write_text("good")
    toy.write_model("old", settings="depends_on: [../words.txt, loader.py]\n")
    Path("prompt.txt").write_text("Label this: {text}")
    Path("chat.yaml").write_text("llm: {base_url: 'http://127.0.0.1/v1', model: small, prompt_file: prompt.txt}\n")
    init(code=0, candidate="chat.yaml")
    old = from_parts("old", Path("models/old"))
    assert [path.resolve() for path in old.dependencies] == [
        Path.cwd() / "words.txt",
        Path.cwd() / "models/old/loader.py",
    ]
    assert from_parts("chat", Path("models/chat")).dependencies == [Path("models/chat/prompt.txt")]


def test_a_hub_model_is_pinned_where_its_commit_can_be_had(init, monkeypatch):
    constants = pytest.importorskip("huggingface_hub.constants")
    commit, cached = "0123456789" * 4, Path("hub/models--acme--tone").absolute()
    for name, text in {"refs/main": commit, f"snapshots/{commit}/config.json": "{}"}.items():
        (cached / name).parent.mkdir(parents=True)
        (cached / name).write_text(text)
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(cached.parent))
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    init(baseline="olf").failed_with("olf: not a local folder")
    assert "acme/other is not pinned" in init(code=0, baseline="acme/tone", candidate="acme/other").err
    assert load("models/tone/model.yaml") == {"hub": "acme/tone", "revision": commit}
    assert load("models/other/model.yaml") == {"hub": "acme/other"}


def test_a_forgotten_language_stops_it_and_a_named_english_is_kept(init):
    texts = ["Der Kellner hat unsere Bestellung zweimal vergessen.", "Das Frühstück war reichlich und der Kaffee heiß."]
    toy.write_csv("german.csv", [(f"{text} {text}", label) for text, label in zip(texts, "ab", strict=True)])
    init(data="german.csv").failed_with("--language de")
    assert not Path("params.yaml").exists()
    init("--language en", 0, data="german.csv")
    assert load("params.yaml")["corpus"]["language"] == "en"
