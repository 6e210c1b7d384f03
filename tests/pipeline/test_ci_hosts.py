"""The CI files that `alteron init` writes. Their scripts really run, with a loopback server for each host's API."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import pytest
import yaml

import toy
from loopback import Reply, closed_port, serving

WORKFLOW = Path(".github/workflows/alteron.yml")
JOBS, MAIN = Path(".gitlab/alteron.yml"), Path(".gitlab-ci.yml")
INCLUDE = "  - local: /.gitlab/alteron.yml\n"
WHEEL = "https://example.com/alteron-1-py3-none-any.whl"
HOSTS = ["github", "gitlab"]


@pytest.fixture
def init(run, inputs, tmp_path_factory, monkeypatch):
    monkeypatch.setenv("DVC_SITE_CACHE_DIR", str(tmp_path_factory.mktemp("dvc-site")))

    def call(flags="", code=0, candidate="new"):
        models = f"--baseline old --candidate {candidate}"
        return run(f"alteron init reviews.csv --task topic {models} --mr-ids {toy.QUICK} {flags}", code)

    return call


@pytest.fixture
def enter(shell, inputs, tmp_path, monkeypatch):
    """Go to a subfolder of a git repository, which gets the reviews and the two models."""
    shell.run("git init -q")

    def call(name):
        for each in "old", "new":
            shutil.copytree(tmp_path / each, tmp_path / name / each)
        shutil.copy(tmp_path / "reviews.csv", tmp_path / name)
        monkeypatch.chdir(tmp_path / name)

    return call


@pytest.fixture
def installer(tmp_path_factory):
    """A PATH on which pip and `alteron setup` only print their arguments. Everything else is real."""
    folder, real = tmp_path_factory.mktemp("bin"), Path(sys.executable).parent
    for name, arguments in {"python": '"-m pip"*', "alteron": "setup"}.items():
        fake = 'printf "<%s>" "$@"; exit "${INSTALL_STATUS:-0}"'
        (folder / name).write_text(f'#!/bin/sh\ncase "$*" in {arguments}) {fake};; esac\nexec "{real / name}" "$@"\n')
        (folder / name).chmod(0o755)
    return os.pathsep.join([str(folder), str(real), os.environ["PATH"]])


@pytest.fixture
def dead_remote():
    """The URL of a DVC remote that cannot be read."""
    with closed_port() as url:
        yield url.replace("http", "webdav")  # DVC takes a dead HTTP remote for an empty one


def load(path):
    return yaml.safe_load(Path(path).read_bytes())


def write(path, text):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text(text)


def step(workflow, name):
    return next(step for job in workflow["jobs"].values() for step in job["steps"] if step.get("name") == name)


def bash(script, variables, folder="."):
    """Run a script as both hosts do, and return its exit status and its log."""
    done = subprocess.run(
        ["bash", "-eo", "pipefail", "-c", script],
        cwd=folder,
        env=os.environ | {"DVC_NO_ANALYTICS": "1", "no_proxy": "127.0.0.1"} | variables,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )
    return done.returncode, done.stdout


def run_on_gitlab(job, root, **variables):
    return bash("".join(job["script"]), job["variables"] | {"CI_PROJECT_DIR": str(root)} | variables, root)


@pytest.mark.parametrize(
    ("origin", "flags", "written"),
    [
        ("git@gitlab.example.com:team/spam.git", "", [JOBS, MAIN]),
        ("https://me@GitLab.example.com/team/spam", "", [JOBS, MAIN]),
        ("https://gitlab@example.com/gitlab/gitlab.git", "", [WORKFLOW]),
        ("ssh://git@gitlab.example.com:22/spam", "--ci github", [WORKFLOW]),
        ("gitlab/spam", "--ci none", []),
    ],
)
def test_the_host_is_the_flags_or_the_origins(init, shell, origin, flags, written):
    shell.run(f"git init -q && git remote add origin {origin}")
    init(flags)
    assert [path for path in (WORKFLOW, JOBS, MAIN) if path.exists()] == written


@pytest.mark.parametrize(
    ("theirs", "added", "stage"),
    [
        ("# Ours.\nstages: [.pre, lint, ship]\n", f"\ninclude:\n{INCLUDE}", "lint"),
        ("stages: [build, test]\ninclude:\n  - a.yml  # first\n", INCLUDE, "test"),
        ("include: a.yml\n", "", "test"),
        ("stages: [lint]\na:\n  script: !reference [.b, script]\n", "", "lint"),
        ("spec: {}\n---\nstages: [lint]\n", "", "lint"),
    ],
)
def test_a_gitlab_file_gets_an_include_or_the_user_gets_the_lines(init, theirs, added, stage):
    MAIN.write_text(theirs)
    said = init().err
    assert MAIN.read_text() == theirs + added
    assert (INCLUDE in said) == (not added)
    assert "no `workflow` rule for merge requests" in said
    assert {job["stage"] for job in load(JOBS).values()} == {stage}
    assert "is here already" in init().err


def test_two_classifiers_have_their_own_gitlab_jobs(init, enter):
    for name in "spam", "it's é":
        enter(name)
        assert "`workflow`" not in init("--ci gitlab").err
    jobs = [load(f"..{each['local']}") for each in load("../.gitlab-ci.yml")["include"]]
    assert [list(each) for each in jobs] == [[name, f"{name}:comment"] for name in ("alteron-spam", "alteron-it-s-é")]
    assert jobs[1]["alteron-it-s-é"]["artifacts"]["reports"]["junit"] == "it's é/reports/pr-fast/junit.xml"


@pytest.mark.parametrize(
    ("url", "details", "source"),
    [
        ("https://user:secret@example.com/a.git", "git", "git+https://example.com/a.git@abc"),
        ("ssh://git@example.com/a.git", "git", "git+ssh://git@example.com/a.git@abc"),
        ("file:///home/alteron", "git", None),
        (WHEEL, "wheel", f"{WHEEL}#sha256=123"),
        (f"{WHEEL}?token=secret", "wheel", None),
    ],
)
def test_ci_installs_alteron_from_where_it_came(init, monkeypatch, url, details, source):
    git, wheel = {"vcs_info": {"vcs": "git", "commit_id": "abc"}}, {"archive_info": {"hashes": {"sha256": "123"}}}
    write("site/alteron-1.dist-info/METADATA", "Name: alteron\nVersion: 1\n")
    write("site/alteron-1.dist-info/direct_url.json", json.dumps({"url": url} | (git if details == "git" else wheel)))
    monkeypatch.syspath_prepend(Path("site").absolute())
    said = init().err
    assert load(WORKFLOW)["env"]["ALTERON_SOURCE"] == (source or "${{ vars.ALTERON_SOURCE }}")
    assert ("marked EDIT" in said) == ("# EDIT" in WORKFLOW.read_text()) == (source is None)


def test_a_fork_installs_from_the_committed_source(init, installer):
    init(f"--source {WHEEL}")
    assert "vars." not in WORKFLOW.read_text()
    script, variables = step(load(WORKFLOW), "Install")["run"], load(WORKFLOW)["env"] | {"PATH": installer}
    assert bash(script, variables) == (0, f"<-m><pip><install><alteron @ {WHEEL}><setup>")
    assert bash(script, variables | {"INSTALL_STATUS": "1"})[0] == 2
    status, log = bash(script, variables | {"ALTERON_SOURCE": ""})
    assert (status, log.partition(".")[0]) == (2, "No verdict: ALTERON_SOURCE is empty")
    init("--source git+https://example.com/a@b", 2).failed_with("Set ALTERON_SOURCE there")


@pytest.mark.parametrize(
    ("folder", "flags", "phrase"),
    [
        ("spam", "--source ../alteron", "a wheel's URL"),
        ("spam", "--source https://me:secret@example.com/a.whl", "no login"),
        ("spam", "--source 'https://example.com/${{github.token}}'", "no login"),
        ("spam", f"--source {WHEEL} --ci none", "Leave one of them out"),
        ("$HOME", "", "Rename the folder"),
    ],
)
def test_what_cannot_stand_in_a_ci_file_is_an_error_before_any_change(init, enter, folder, flags, phrase):
    enter(folder)
    before = toy.contents("..")
    init(flags, 2).failed_with(phrase)
    assert toy.contents("..") == before


def test_the_filter_holds_what_the_models_and_their_stages_depend_on(init, enter, shell):
    stages = {
        "train": {"cmd": "make", "deps": ["code/train.py", "clean.csv"], "outs": ["spam/models/v2"]},
        "clean": {"cmd": "make", "deps": ["raw.csv"], "outs": ["clean.csv"]},
        "other": {"cmd": "make", "deps": ["other.csv"], "outs": ["other.bin"]},
    }
    write("dvc.yaml", yaml.safe_dump({"vars": ["sizes.yaml"], "stages": stages}))
    for name in "sizes.yaml", "words.txt", "linked.txt":
        write(name, "size: 1\n")
    write("raw.csv.dvc", "outs:\n- path: raw.csv\n")
    shutil.copytree("old", "serving")
    shell.run("dvc init -q")
    enter("spam")
    Path("link.txt").symlink_to("../linked.txt")
    write("old/model.yaml", "loader: ../../serving/loader.py:load\ndepends_on: [../../words.txt]\n")
    init(candidate="models/v2")
    assert set(load("../.github/workflows/alteron-spam.yml")["env"]["ALTERON_PATHS"].split()) == {
        *("spam", ".github/workflows/alteron-spam.yml", ".dvc/config", ".dvcignore", "serving", "words.txt"),
        *("linked.txt", "dvc.yaml", "dvc.lock", "params.yaml", "sizes.yaml", "code", "clean.csv", "raw.csv"),
        "raw.csv.dvc",
    }


@pytest.mark.parametrize("reason", ["the root", "a loader at the root", "a local package"])
def test_there_is_no_filter_where_any_file_could_matter(init, enter, tmp_path, reason):
    if reason != "the root":
        enter("spam")
    if reason == "a loader at the root":
        shutil.copy("new/loader.py", "..")
        write("new/model.yaml", "loader: ../../loader.py:load\n")
    if reason == "a local package":
        write("requirements.txt", "-e ../library\n")
    init()
    [workflow] = tmp_path.glob(".github/workflows/*")
    assert load(workflow)["env"]["ALTERON_PATHS"] == ""


def test_the_gate_is_skipped_only_when_git_shows_no_change_to_its_paths(init, enter, shell, tmp_path_factory):
    enter("my spam")
    init()
    workflow, output = load("../.github/workflows/alteron-my-spam.yml"), tmp_path_factory.mktemp("runner") / "output"
    shell.commit()

    def skips(command, base="HEAD~", **variables):
        shell.run(command)
        shell.commit()
        variables = workflow["env"] | {"BASE": base, "GITHUB_OUTPUT": str(output)} | variables
        assert bash(step(workflow, "Look for changes")["run"], variables)[0] == 0
        return output.read_text().endswith("skip=true\n")

    assert skips("mkdir 'my spam 2' && touch my 'my spam 2/notes'")
    assert Path("reports/pr-fast/outcome").read_text() == "skipped\n"
    assert not skips("touch 'my spam/notes'")
    assert not skips("touch a", base="HEAD~2")
    assert not skips("mv 'my spam/notes' moved")
    assert not skips("echo >> .github/workflows/alteron-my-spam.yml")
    assert not skips("touch b", base="0" * 40)
    assert not skips("touch c", base="")
    assert not skips("touch d", ALTERON_PATHS="")


def test_the_gitlab_job_needs_a_whole_filter_and_the_models_but_not_the_remote(
    init, enter, shell, installer, dead_remote
):
    write("words.txt", "good")
    enter("spam")
    with Path("new/loader.py").open("a") as loader:
        loader.write("\nopen('../words.txt').close()\n")
    write("alteron.yaml", "search: false\n")
    init(f"--ci gitlab --source {WHEEL}")
    job, reports = load("../.gitlab/alteron-spam.yml")["alteron-spam"], Path("reports/pr-fast")
    shell.run(f"cd spam && dvc add -q models/new && dvc remote add -d storage {dead_remote}")
    only_remote = {"cmd": "earlier", "outs": [{"path": "data/corpus", "hash": "md5", "md5": f"{'a' * 32}.dir"}]}
    write("dvc.lock", yaml.safe_dump({"schema": "2.0", "stages": {"corpus": only_remote}}))
    shell.commit()

    def run(**variables):
        return run_on_gitlab(job, shell.root, PATH=installer, CI_COMMIT_BEFORE_SHA="0" * 40, **variables)

    assert run(CI_MERGE_REQUEST_DIFF_BASE_SHA="HEAD") == (0, "Skipped: nothing in ALTERON_PATHS has changed.\n")

    shutil.rmtree("models/new")
    status, log = run()
    assert status == 2
    assert "Going on with what git and the DVC cache have" in log
    assert "The gate depends on words.txt, and" in log
    assert (reports / "report.md").read_text().startswith("No verdict: ALTERON_PATHS lacks")

    status, log = run(ALTERON_PATHS=job["variables"]["ALTERON_PATHS"] + "words.txt\n")
    assert status == 0, log
    assert (shell / job["artifacts"]["reports"]["junit"]).exists()
    assert (reports / "outcome").read_text() == "0\n"

    shell.run("rm -r spam/models/new spam/.dvc/cache spam/.dvc/config.local")
    assert run()[0] == 2
    assert (reports / "report.md").read_text().startswith("No verdict: the pipeline failed, and the DVC remote")
    assert not (reports / "junit.xml").exists()


class Discussion:
    """Request 7 on a mock of one host's API, and the comment job of that host's CI file."""

    def __init__(self, host, server):
        self.host, self.server, self.comments, self.head, self.may_write = host, server, [], "abc", True
        self.bot = "github-actions[bot]" if host == "github" else "project_5_bot"
        server.answer = self.answer

        class Handler(server.RequestHandlerClass):
            def do_POST(self):
                self.headers["Method"] = self.command
                super().do_POST()

            def do_GET(self):
                reply = json.dumps(server.listing(self.path)).encode()
                self.send_response(200)
                self.send_header("Content-Length", len(reply))
                self.end_headers()
                self.wfile.write(reply)

            do_PUT = do_PATCH = do_POST

        server.RequestHandlerClass, server.listing = Handler, self.get

    def add(self, author, body):
        user = {"user": {"login": author}} if self.host == "github" else {"author": {"username": author}}
        self.comments.append({"id": len(self.comments) + 1, "body": body} | user)

    def get(self, url):
        page = int(parse_qs(urlsplit(url).query).get("page", [1])[0])
        comments = self.comments[100 * (page - 1) : 100 * page]
        github = {"/repos/a/b/pulls/7": {"head": {"sha": self.head}}, "/repos/a/b/issues/7/comments": comments}
        gitlab = {
            "/user": {"username": self.bot},
            "/projects/5/merge_requests/7": {"sha": self.head},
            "/projects/5/merge_requests/7/notes": comments,
        }
        return (github if self.host == "github" else gitlab)[urlsplit(url).path]

    def answer(self, request):
        if not self.may_write or request.headers["Authorization"] != "Bearer secret":
            return Reply(403)
        create, edit = {
            "github": ("POST /repos/a/b/issues/7/comments", r"PATCH /repos/a/b/issues/comments/(\d+)"),
            "gitlab": ("POST /projects/5/merge_requests/7/notes", r"PUT /projects/5/merge_requests/7/notes/(\d+)"),
        }[self.host]
        line = f"{request.headers['Method']} {request.path}"
        if line == create:
            self.add(self.bot, request.body["body"])
        else:
            self.comments[int(re.fullmatch(edit, line)[1]) - 1] |= request.body
        return {}

    def run(self, outcome, report="", token="secret"):
        """Run the job after a gate that left this outcome, or none, and return its log. It must succeed."""
        reports = Path("reports" if self.host == "github" else "reports/pr-fast")
        shutil.rmtree(reports, ignore_errors=True)
        write(reports / "report.md", report)
        if outcome:
            write(reports / "outcome", f"{outcome}\n")
        if self.host == "github":
            job = step(load(WORKFLOW), "Comment")
            context = {"api_url": self.server.url, "token": token, "repository": "a/b", "number": "7", "sha": "abc"}
            expression = re.compile(r"\$\{\{ [\w.]+\.(\w+) \}\}")
            variables = {
                key: expression.sub(lambda found: context.get(found[1], ""), value) for key, value in job["env"].items()
            }
            status, log = bash(job["run"], variables)
        else:
            request = {"CI_MERGE_REQUEST_PROJECT_ID": "5", "CI_MERGE_REQUEST_IID": "7", "CI_COMMIT_SHA": "abc"}
            access = {"CI_API_V4_URL": self.server.url, "ALTERON_COMMENT_TOKEN": token}
            status, log = run_on_gitlab(load(JOBS)["alteron:comment"], Path.cwd(), **request, **access)
        assert status == 0, log
        return log


@pytest.fixture(params=HOSTS)
def discussion(request, init):
    init(f"--ci {request.param}")
    with serving() as server:
        yield Discussion(request.param, server)


def test_one_comment_follows_the_gate_and_no_other_is_touched(discussion):
    for _ in range(100):
        discussion.add("someone", "<!-- alteron: alteron -->\nMine.")
    discussion.add(discussion.bot, "<!-- alteron: alteron-spam -->\nIt quotes <!-- alteron: alteron -->")
    others = [dict(each) for each in discussion.comments]
    assert discussion.run("skipped") == "No comment: the gate was skipped.\n"

    for outcome, report, shown in [
        ("0", 'Passed: "é" $(date) `id`\n/merge', 'Passed: "é" $(date) `id`\n&#47;merge'),
        (None, "Passed, but never confirmed", "No verdict: the gate did not finish."),
        ("1", "Blocked", "Blocked"),
        ("skipped", "", "Skipped: nothing that concerns this classifier has changed."),
    ]:
        discussion.run(outcome, report)
        assert discussion.comments[:-1] == others
        assert discussion.comments[-1]["body"].startswith(f"<!-- alteron: alteron -->\n{shown}\n\n`alteron` at abc")


def test_a_comment_that_cannot_be_written_costs_one_line(discussion):
    assert discussion.run("0", token="") == "No comment: ALTERON_COMMENT_TOKEN is not set here, as in a fork.\n"
    discussion.may_write = False
    assert (
        discussion.run("0") == "No comment: HTTP Error 403: Forbidden. The token may not write here, as for a fork.\n"
    )
    discussion.may_write, discussion.head = True, "def"
    assert discussion.run("0") == "No comment: a newer commit has been pushed.\n"
    assert not discussion.comments


def test_the_job_that_may_write_has_none_of_the_pull_requests_code(init):
    init()
    workflow = load(WORKFLOW)
    gate, comment = workflow["jobs"].values()
    assert gate.get("permissions", workflow["permissions"]) == {"contents": "read"}
    assert [each["uses"].partition("@")[0] for each in comment["steps"] if "uses" in each] == [
        "actions/download-artifact"
    ]


@pytest.mark.skipif(not shutil.which("actionlint"), reason="actionlint is not on PATH")
def test_the_workflow_passes_actionlint(init, enter, shell):
    enter("it's spam")
    init()
    shell.run("actionlint .github/workflows/*")
