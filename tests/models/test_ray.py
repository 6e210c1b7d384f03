"""Real Ray clusters on loopback. Commands that start or join one run in processes of their own."""

import os
import socket
import subprocess
import sys
import time
from collections import Counter
from contextlib import suppress
from ipaddress import ip_address
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil
import pytest

import tagged
import toy
from alteron.errors import AlteronError
from alteron.models.placement import Capacity
from conftest import Run
from loopback import closed_port
from tiny import export, save_tiny

SNAPSHOT = "alteron snapshot baseline --no-search --model-dir old --model-version v1 --corpus-dir corpus"
CHECK = "alteron check reviews.csv --task topic --baseline old --candidate new --mr-ids generic"

# The prefix of a toy loader. Each load leaves a file, and the first worker to reach its third batch dies.
WATCHED = """
import os, signal, time
from pathlib import Path

IN_WORKER, NAME, batches = "RAY_RAYLET_PID" in os.environ, Path(__file__).parent.name, []
if IN_WORKER:
    with open(f"loads/{NAME}", "a") as log:
        print(os.getpid(), os.environ["OMP_NUM_THREADS"], file=log)
    for _ in range(600):  # so that one worker cannot finish before the other has started
        if len(Path(f"loads/{NAME}").read_text().splitlines()) < 2:
            time.sleep(0.1)

def watched(texts):
    batches.append(texts)
    if IN_WORKER and NAME == "old" and len(batches) == 3:
        try:
            Path("killed").touch(exist_ok=False)
        except FileExistsError:
            return texts
        os.kill(os.getpid(), signal.SIGKILL)
    return texts
"""
# Another. The second node never finishes its first shard, and the first node waits until it has taken one.
HELD = """
import os, time
from pathlib import Path

batches = []

def held(texts):
    batches.append(texts)
    if "RAY_RAYLET_PID" in os.environ and len(batches) == 2:
        if "SECOND_NODE" in os.environ:
            Path("held").touch()
            time.sleep(600)
        while not Path("held").exists():
            time.sleep(0.1)
    return texts
"""
HEAD = """
from alteron.models.cluster.connection import connected
with connected(None):
    import ray
    print(ray.get_runtime_context().gcs_address, flush=True)
    input()
"""
# `ray start` refuses to join a cluster while it is kept to loopback.
SECOND_NODE = """
import sys, time
from ray._private.node import Node
from ray._private.parameter import RayParams
node = Node(RayParams(gcs_address=sys.argv[1], node_ip_address="127.0.0.1"), head=False)
print("started", flush=True)
time.sleep(600)
"""
IN_WORKER = "'RAY_RAYLET_PID' in __import__('os').environ"


@pytest.fixture(scope="module")
def ray_environment():
    with TemporaryDirectory(dir="/tmp") as folder:  # the path of a Unix socket must be short
        yield {
            "RAY_TMPDIR": folder,
            "RAY_AUTH_TOKEN": os.urandom(16).hex(),
            "RAY_OVERRIDE_RESOURCES": '{"CPU": 2, "GPU": 0}',
            "OMP_NUM_THREADS": "7",
        }


def start(line, environment):
    command = [sys.executable, "-c", "from alteron.cli import main; main()", *line.split()[1:]]
    return psutil.Popen(
        command, env=os.environ | environment, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    )


def finish(process):
    out, err = process.communicate(timeout=300)
    return Run(process.returncode, out, err)


def watch(driver):
    """Until it ends: its descendants with their commands, and the addresses that they listen on or talk to."""
    commands, listening, peers = {}, set(), set()
    while driver.poll() is None:
        with suppress(psutil.Error):
            for process in (driver, *driver.children(recursive=True)):
                commands[process] = " ".join(process.cmdline())
                for one in process.net_connections():
                    (peers if one.raddr else listening).add((one.raddr or one.laddr).ip)
        with suppress(subprocess.TimeoutExpired):
            driver.communicate(timeout=0.5)
    return commands, listening, peers


@pytest.fixture
def corpus(run, inputs):
    run("alteron corpus generate --sa-source reviews.csv --mr-ids generic --output-dir corpus", 0)


def test_two_workers_on_loopback_match_one_process_although_one_is_killed(run, inputs, ray_environment, monkeypatch):
    Path("loads").mkdir()
    for name, prepare in ("old", toy.ROBUST), ("new", toy.CASE_SENSITIVE):
        loader = toy.write_model(name, prepare, "[answer(text) for text in watched(texts)]") / "loader.py"
        loader.write_text(WATCHED + loader.read_text())

    with closed_port() as url:  # Ray's own variable must not make it join a cluster
        ignored = {"RAY_ADDRESS": url.removeprefix("http://")}
        driver = start(f"{CHECK} --output-dir ray --executor ray", ray_environment | ignored)
        commands, listening, peers = watch(driver)
    result = finish(driver)
    assert result.code == 1, result
    assert "Traceback" not in result.err

    assert result.err.count("A worker died") == 1
    for name, most in ("old", 3), ("new", 2):
        loads = Counter(Path("loads", name).read_text().splitlines())
        assert 2 <= len(loads) <= most
        assert set(loads.values()) == {1}
        assert {line.split()[1] for line in loads} == {"1"}

    assert listening
    for address in map(ip_address, listening | peers):
        assert (getattr(address, "ipv4_mapped", None) or address).is_loopback
    assert any("raylet" in command for command in commands.values())
    assert not any("dashboard.py" in command for command in commands.values())
    _, alive = psutil.wait_procs(commands, timeout=10)
    assert [commands[process] for process in alive if process.status() != psutil.STATUS_ZOMBIE] == []

    # The workers' answers are in the cache, so a second run has no cause to start Ray.
    again = finish(start(f"{CHECK} --output-dir again --executor ray", ray_environment))
    assert (again.code, "on Ray" in again.err, "on Ray" in result.err) == (1, False, True)

    monkeypatch.setenv("ALTERON_CACHE_MB", "0")
    local = run(f"{CHECK} --output-dir local", 1)
    assert toy.contents("ray") == toy.contents("local")
    assert result.out.replace("ray", "local").split() == local.out.replace("ray", "local").split()


def test_a_head_that_dies_gives_no_verdict_and_leaves_nothing_running(corpus, ray_environment):
    waiting = f"{IN_WORKER} and open('started', 'w') and __import__('time').sleep(600)"
    toy.write_model("old", predict=f"({waiting}) or [answer(text) for text in texts]")
    driver = start(f"{SNAPSHOT} --output-dir out --executor ray", ray_environment)
    while not Path("started").exists():
        assert driver.poll() is None
        time.sleep(0.1)
    processes = driver.children(recursive=True)
    [head] = [process for process in processes if process.name() == "gcs_server"]
    head.kill()
    finish(driver).failed_with("The Ray cluster's head", "has stopped")
    _, alive = psutil.wait_procs(processes, timeout=5)
    assert [process for process in alive if process.status() != psutil.STATUS_ZOMBIE] == []


@pytest.fixture(scope="module")
def joined(ray_environment):
    """The environment in which a command joins a running cluster of one CPU."""
    environment = os.environ | ray_environment | {"RAY_OVERRIDE_RESOURCES": '{"CPU": 1, "GPU": 0}'}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", HEAD], env=environment, text=True, **pipes) as head:
        yield ray_environment | {"ALTERON_EXECUTOR": "ray", "ALTERON_RAY_ADDRESS": head.stdout.readline().strip()}
        head.communicate("\n")


def test_a_joined_cluster_outlives_a_models_error_and_refuses_another_model(run, corpus, joined):
    # The probe's texts differ in length, so only a worker meets such a batch.
    failing = "[1 / 0 if len(texts) == 32 and len(set(map(len, texts))) == 1 else answer(text) for text in texts]"
    toy.write_model("old", predict=failing)
    result = finish(start(f"{SNAPSHOT} --output-dir out", joined))
    result.failed_with("on Ray", "ZeroDivisionError")
    assert result.err.splitlines()[-1] == run(f"{SNAPSHOT} --output-dir out", 2).err.splitlines()[-1]

    toy.write_model("old", predict=f"[answer(text) | {{'score': 0.8 if {IN_WORKER} else 0.9}} for text in texts]")
    finish(start(f"{SNAPSHOT} --output-dir out", joined)).failed_with("differently than the one loaded here")

    toy.write_model("old", predict="open('old/weights', 'a').write('1') and [answer(text) for text in texts]")
    finish(start(f"{SNAPSHOT} --output-dir out", joined)).failed_with("has other model files")
    assert not list(Path("out").glob("*.csv"))


def test_the_inputs_of_a_node_that_is_killed_go_to_the_other(run, corpus, joined, monkeypatch):
    monkeypatch.setenv("ALTERON_CACHE_MB", "0")
    loader = toy.write_model("old", predict="[answer(text) for text in held(texts)]") / "loader.py"
    loader.write_text(HELD + loader.read_text())
    command = [sys.executable, "-c", SECOND_NODE, joined["ALTERON_RAY_ADDRESS"]]
    on_loopback = {"RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0", "RAY_OVERRIDE_RESOURCES": '{"CPU": 1, "GPU": 0, "TPU": 0}'}
    environment = os.environ | joined | on_loopback | {"SECOND_NODE": "1"}
    with psutil.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as node:
        try:
            assert "started\n" in node.stdout
            driver = start(f"{SNAPSHOT} --output-dir ray", joined)
            while not Path("held").exists():
                assert driver.poll() is None, finish(driver)
                time.sleep(0.1)
        finally:
            for process in node, *node.children(recursive=True):
                with suppress(psutil.NoSuchProcess):
                    process.kill()
    result = finish(driver)
    assert (result.code, result.err.count("A worker died")) == (0, 1), result
    run(f"{SNAPSHOT} --output-dir local", 0)
    for name in "sources", "space-injection", "capitalization", "keyboard-typo":
        assert toy.read_csv(f"ray/{name}.csv") == toy.read_csv(f"local/{name}.csv")


def test_token_sequences_come_back_to_all_their_texts(run, corpus, joined, monkeypatch):
    monkeypatch.setenv("ALTERON_CACHE_MB", "0")
    export(save_tiny("tiny"), "exported")  # uncased, so many texts share a sequence; and no process must import torch
    line = SNAPSHOT.replace("old", "exported")
    assert finish(start(f"{line} --output-dir ray", joined)).code == 0
    run(f"{line} --output-dir local", 0)
    assert toy.contents("ray") == toy.contents("local")


@pytest.mark.parametrize(
    ("task", "settings"),
    [("multilabel", "thresholds: {invoice: 0.8}"), ("score", ""), ("entities", "labels: {LOC: '-'}")],
)
def test_answers_that_are_no_class_come_back_as_from_one_process(run, joined, monkeypatch, task, settings):
    monkeypatch.setenv("ALTERON_CACHE_MB", "0")
    tagged.write_rows("data.jsonl", tagged.ROWS[task])
    tagged.write_model("old", task, f"({IN_WORKER} and open('in-worker', 'w').close()) or result", settings)
    run(f"alteron corpus generate data.jsonl --task {task} --mr-ids {toy.QUICK} --output-dir corpus", 0)
    result = finish(start(f"{SNAPSHOT} --output-dir ray", joined))
    assert (result.code, Path("in-worker").exists()) == (0, True), result
    run(f"{SNAPSHOT} --output-dir local", 0)
    assert toy.contents("ray") == toy.contents("local")


def test_a_choice_that_cannot_work_is_refused_before_ray_starts(run, corpus, monkeypatch):
    line = f"{SNAPSHOT} --output-dir out"
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{closed.getsockname()[1]}"
        run(f"{line} --executor ray --ray-address {address}").failed_with(f"No Ray cluster answers at {address}")
        run(f"{line} --ray-address {address}").failed_with("Add --executor ray")
        run(f"{line} --executor ray --ray-address ray://{address}").failed_with("HOST:PORT")

    monkeypatch.setenv("ALTERON_EXECUTOR", "rai")
    run(line).failed_with("ALTERON_EXECUTOR", "Did you mean 'ray'?")
    run(f"{line} --executor local", 0)
    monkeypatch.setitem(sys.modules, "ray", None)
    run(f"{line} --executor ray").failed_with("pip install 'alteron[ray]'")


@pytest.mark.parametrize(
    ("nodes", "workers", "threads", "gpus"),
    [
        ([{"CPU": 1}], 1, 1, 0),
        ([{"CPU": 2}], 2, 1, 0),
        ([{"CPU": 64}], 16, 4, 0),
        ([{}, {"CPU": 2}, {"CPU": 7}], 4, 2, 0),
        ([{"CPU": 16}, {"CPU": 8, "GPU": 4}, {"CPU": 32, "GPU": 1}], 5, 2, 1),
    ],
)
def test_workers_fill_the_nodes_without_oversubscribing(nodes, workers, threads, gpus):
    assert Capacity.of(nodes) == Capacity(workers, threads, gpus)


def test_a_cluster_without_a_cpu_is_an_error():
    with pytest.raises(AlteronError, match="no CPU"):
        Capacity.of([{"memory": 1e9}])
