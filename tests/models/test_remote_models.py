"""Endpoints and prompted LLMs, against real servers on loopback."""

import html
import json
import logging
import os
import sys
import threading
import time
import traceback
from base64 import b64encode
from itertools import count
from pathlib import Path
from types import SimpleNamespace
from urllib.parse import quote

import openai
import pytest
import yaml

import alteron
import loopback
import tagged
import toy
from alteron.errors import AlteronError
from alteron.models.remote.llm import read_label
from alteron.task.output import NO_ANSWER
from loopback import Reply

KEY = "k3y0123456789/abcdefghij+XYZ"
FEW = "--mr-ids capitalization"


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with loopback.serving() as running:
        yield running


@pytest.fixture
def gate(check):
    """Check the model in `remote` against the robust toy model, on few enough reviews to ask for one by one."""
    toy.write_csv("few.csv", toy.REVIEWS[:40])
    return lambda code=None, flags=FEW, **more: check(flags, code, **{"data": "few.csv", "candidate": "remote"} | more)


def label(text, robust=True):
    return "positive" if any(word in (text.lower() if robust else text) for word in toy.GOOD) else "negative"


def scores(text):
    return {name: 0.9 if name == label(text) else 0.1 for name in ("negative", "positive")}


def ranked(text):
    return [{"label": name, "score": score} for name, score in scores(text).items()]


def completion(content, finish_reason="stop"):
    return {"choices": [{"message": {"role": "assistant", "content": content}, "finish_reason": finish_reason}]}


def describe(folder="remote", **settings):
    Path(folder).mkdir(exist_ok=True)
    (Path(folder) / "model.yaml").write_text(yaml.safe_dump(settings))


def endpoint(url, folder="remote", beside=None, **settings):
    usual = {"url": url, "request": {"text": "{text}"}, "response": {"label": "label", "score": "score"}}
    describe(folder, endpoint=usual | settings, **beside or {})


def llm(url, folder="remote", **settings):
    describe(folder, llm={"base_url": url, "model": "tiny", "prompt": "{text}"} | settings)


def flask(request):
    return {"label": label(request.body["text"]), "score": 0.9}


def chat(request):
    return completion(label(request.body["messages"][-1]["content"]))


def batched(robust):
    return lambda request: [label(text.replace(" ", ""), robust) for text in request.body]


BATCHED = {"request": "{texts}", "response": {"label": "*"}}


@pytest.fixture(params=[(endpoint, flask), (llm, chat)], ids=["endpoint", "llm"])
def kind(request):
    return SimpleNamespace(describe=request.param[0], answer=request.param[1])


def accuracy():
    return float(toy.read_csv(next(Path("out").rglob("regression_report.csv")))[0]["source_accuracy_new"])


STYLES = {
    "flask": ({"text": "{text}"}, {"label": "label", "score": "p"}, lambda b: {"label": label(b["text"]), "p": 0.9}),
    "hugging face": ({"inputs": "{text}"}, {"scores": 0}, lambda b: [ranked(b["inputs"])]),
    "hugging face, batch": ({"inputs": "{texts}"}, {"scores": "*"}, lambda b: [ranked(t) for t in b["inputs"]]),
    "torchserve": ({"data": "{text}"}, {"scores": "."}, lambda b: scores(b["data"])),
    "kserve v1": (
        {"instances": {"$each": {"review": "{text}"}}},
        {"scores": "predictions.*"},
        lambda b: {"predictions": [list(scores(item["review"]).values()) for item in b["instances"]]},
    ),
    "kserve v2": (
        {"inputs": [{"name": "text", "shape": [1], "datatype": "BYTES", "data": ["{text}"]}]},
        {"label": "outputs.0.data.0"},
        lambda b: {"outputs": [{"data": [float(label(b["inputs"][0]["data"][0]) == "positive")]}]},
    ),
}


@pytest.mark.parametrize("style", STYLES)
def test_the_usual_servers_can_be_described(gate, server, style):
    request, response, answer = STYLES[style]
    server.answer = lambda sent: answer(sent.body)
    endpoint(server.url, request=request, response=response, beside={"labels": {0: "negative", 1: "positive"}})
    gate(0)
    assert accuracy() == 1


def test_text_arrives_as_written_and_other_braces_stay(gate, server, monkeypatch):
    monkeypatch.setenv("TOKEN", KEY)
    odd = 'A superb "}, \\n {text} {labels} {texts} ${TOKEN} \\1 café film.'
    toy.write_csv("few.csv", [(odd, "positive"), *toy.REVIEWS[:40]])
    server.answer = lambda request: chat(request) if "messages" in request.body else flask(request)
    endpoint(server.url, "old", request={"text": "{text}", "with": "{braces}"}, headers={"X-Key": "${TOKEN}"})
    llm(server.url, system='One of {labels}, not {"a": {b}}', prompt="Review: {text}")
    gate(0)
    bodies = [request.body for request in server.requests]
    messages = [
        {"role": "system", "content": 'One of negative, positive, not {"a": {b}}'},
        {"role": "user", "content": f"Review: {odd}"},
    ]
    assert {"text": odd, "with": "{braces}"} in bodies
    assert {"model": "tiny", "messages": messages, "temperature": 0, "max_tokens": 16} in bodies


def test_pairs_are_sent_as_pairs(gate, server):
    toy.write_csv("pairs.csv", toy.VARIED_PAIRS, ("premise", "hypothesis", "label"))
    server.answer = lambda r: completion("neutral") if "messages" in r.body else ["neutral"] * len(r.body)
    endpoint(server.url, "old", request={"$each": ["{premise}", "{hypothesis}"]}, response={"label": "*"})
    llm(server.url, prompt="{premise}|{hypothesis}")
    gate(data="pairs.csv", task="nli")
    pair, bodies = list(toy.VARIED_PAIRS[0][:2]), [request.body for request in server.requests]
    assert any(pair in body for body in bodies if isinstance(body, list))
    assert any(body["messages"][0]["content"] == "|".join(pair) for body in bodies if isinstance(body, dict))

    llm(server.url)
    gate(data="pairs.csv", task="nli").failed_with("{text}", "the data has pairs")


def test_retry_after_is_honoured_and_the_result_is_right(gate, server, kind):
    arrivals = []

    def answer(request):
        arrivals.append(time.monotonic())
        return Reply(429, headers={"Retry-After": "1"}) if len(arrivals) == 1 else kind.answer(request)

    server.answer = answer
    kind.describe(server.url, concurrency=1)
    gate(0)
    assert accuracy() == 1
    assert arrivals[1] - arrivals[0] >= 1  # a lower bound, which a slow machine cannot break


@pytest.mark.parametrize("failure", [Reply(500), Reply(503, headers={"Retry-After": "soon"}), None])
def test_a_passing_failure_is_retried(gate, server, kind, failure):
    calls = count()
    server.answer = lambda request: failure if next(calls) == 3 else kind.answer(request)
    kind.describe(server.url)
    gate(0)
    assert accuracy() == 1


@pytest.mark.parametrize(
    ("reply", "attempts", "phrases"),
    [
        (Reply(429, b"slow down"), 2, ["HTTP 429", "slow down", "`concurrency`"]),
        (Reply(429, headers={"Retry-After": "86400"}), 1, ["quota"]),
        (Reply(500, b"out of memory"), 2, ["HTTP 500", "out of memory"]),
        (Reply(404), 1, ["HTTP 404", "Check the URL"]),
        (Reply(200, b"<html>\xff\x1b[2J"), 1, ["<html>", "not JSON"]),
        (Reply(200), 1, ["an empty body"]),
        (Reply(200, {"error": "loading"}), 1, ["loading", "Check `"]),
        (Reply(200, b"null"), 1, ["null", "Check `"]),
        (None, 2, ["The connection to", "failed"]),
    ],
)
def test_a_lasting_failure_is_named_and_ends_the_run_at_once(gate, server, kind, reply, attempts, phrases):
    server.answer = lambda request: reply
    kind.describe(server.url, retries=1, concurrency=1)
    gate().failed_with("Model remote", *phrases)
    # An early openai retries after a pause of its own, where it is asked to wait a day.
    assert len(server.requests) in ((1, 2) if phrases == ["quota"] and openai.__version__ == "2.0.0" else (attempts,))


def test_a_closed_port_and_a_hang_are_named(gate, server, kind):
    with loopback.closed_port() as url:
        kind.describe(url, retries=0)
        gate().failed_with(url, "that the server is running")
    server.answer = server.hang
    kind.describe(server.url, retries=0, timeout=0.1)
    gate().failed_with("did not answer within 0.1 s")


def test_a_failure_does_not_wait_for_requests_that_hang(gate, server):
    calls, released = count(), []

    def answer(request):
        if next(calls) == 3:
            return Reply(400)
        released.append(server.closing.wait(20))
        return None

    server.answer = answer
    endpoint(server.url, concurrency=4, retries=0)
    gate().failed_with("HTTP 400")
    assert (len(server.requests), released) == (4, [])


@pytest.mark.parametrize(
    ("response", "answer", "phrase"),
    [
        ({"label": "*"}, lambda texts: ["positive"] * (len(texts) - 1), "too few results"),
        ({"label": "*"}, lambda texts: ["positive"] * (len(texts) + 1), "too many results"),
        ({"label": "*"}, lambda texts: [None] * len(texts), "neither a name nor a whole number"),
        ({"label": "*"}, lambda texts: [0.73] * len(texts), "neither a name nor a whole number"),
        ({"label": "*"}, lambda texts: ["maybe"] * len(texts), "maybe"),
        ({"label": "*.0", "score": "*.1"}, lambda texts: [["positive", float("nan")]] * len(texts), "is NaN"),
        ({"label": "*.0", "score": "*.1"}, lambda texts: [["positive", None]] * len(texts), "not a number"),
        ({"scores": "*"}, lambda texts: [{"positive": 0.9, "negative": float("nan")}] * len(texts), "is NaN"),
        ({"scores": "*"}, lambda texts: [[-2.5, 0.7]] * len(texts), "not a probability"),
        ({"scores": "*"}, lambda texts: [[0.7]] * len(texts), "a score for each label"),
    ],
)
def test_answers_that_do_not_fit_are_refused(gate, server, response, answer, phrase):
    server.answer = lambda request: answer(request.body)
    endpoint(server.url, request="{texts}", response=response)
    gate().failed_with("Model remote", phrase)


def test_concurrency_is_used_and_bounded(gate, server, kind):
    calls, together, active, most = count(), threading.Barrier(3, timeout=20), [], []

    def answer(request):
        active.append(None)
        most.append(len(active))
        if next(calls) < 3:
            together.wait()
            time.sleep(0.1)  # room for a fourth to arrive, if one could
        active.pop()
        return kind.answer(request)

    server.answer = answer
    kind.describe(server.url, concurrency=3)
    gate(0)
    assert max(most) == 3


def test_batches_are_no_larger_than_asked(gate, server):
    server.answer = batched(robust=True)
    endpoint(server.url, **BATCHED, beside={"batch_size": 7})
    gate(0)
    assert max(len(request.body) for request in server.requests) == 7


ECHOES = {
    "refusal": lambda said: Reply(401, {"error": said}, {"X-Echo": said}),
    "escaped": lambda said: Reply(500, said.replace("/", "\\/").encode()),
    "cut short": lambda said: Reply(200, ("." * 285 + KEY).encode()),
    "as an answer": lambda said: completion(said) | {"label": said, "score": 1},
    "dropped": lambda said: None,
}


@pytest.mark.parametrize("echo", ECHOES)
def test_a_key_reaches_the_server_and_no_file_message_or_log(gate, server, kind, echo, monkeypatch, caplog):
    monkeypatch.setenv("TOKEN", KEY + "\n")
    caplog.set_level(logging.DEBUG)
    server.answer = lambda request: ECHOES[echo](f"{request.path} {request.headers['Authorization']}")
    key = {"api_key_env": "TOKEN"} if kind.describe is llm else {"headers": {"Authorization": "Bearer ${TOKEN}"}}
    kind.describe(server.url + "/v1?key=${TOKEN}", retries=int(echo == "dropped"), **key)
    result = gate()
    assert server.requests[0].headers["Authorization"] == f"Bearer {KEY}"
    assert "key=k3y0123456789%2Fabcdefghij%2BXYZ" in server.requests[0].path
    assert ("${TOKEN}" in result.err and "${TOKEN}" in caplog.text) or echo == "dropped"
    everything = f"{result.out}{result.err}{caplog.text}{toy.contents('.')}"
    assert "k3y01234" not in everything
    assert "abcdefghij" not in everything


@pytest.mark.parametrize("key", ["q7Zx9Wv2Kj5Y", "q7Z"])
@pytest.mark.parametrize(("write", "status"), [(endpoint, 200), (llm, 401)], ids=["as a label", "in an error"])
def test_a_short_key_is_hidden_too(gate, server, monkeypatch, key, write, status):
    monkeypatch.setenv("TOKEN", f"Bearer {key}")
    server.answer = lambda request: Reply(status, {"label": key, "score": 1})
    write(server.url, headers={"Authorization": "${TOKEN}"})
    result = gate()
    assert "${TOKEN}" in result.err
    assert key.lower() not in f"{result}{toy.contents('.')}".lower()


ODD_KEY = 'q7Z/x9W+v2K"j5Y&'


@pytest.mark.parametrize(
    "echo",
    [
        ODD_KEY[:9].encode(),
        f"{ODD_KEY[:5]}****{ODD_KEY[-4:]}".encode(),
        ODD_KEY.upper().encode(),
        json.dumps(json.dumps(ODD_KEY).replace("/", "\\/").replace("+", "\\u002B"))[3:-3].encode(),
        quote(quote(ODD_KEY, safe="")).lower().encode(),
        html.escape(ODD_KEY).replace("/", "&#x2F;").encode(),
        b64encode(ODD_KEY.encode()).rstrip(b"="),
        ODD_KEY.encode("utf-16-le"),
    ],
    ids=["cut", "masked", "capitals", "JSON twice", "URL twice", "HTML", "base64", "UTF-16"],
)
def test_a_key_is_hidden_however_it_is_echoed(gate, server, monkeypatch, echo):
    monkeypatch.setenv("TOKEN", ODD_KEY)
    server.answer = lambda request: Reply(401, b"wrong: " + echo + b" (sorry)")
    endpoint(server.url, headers={"X-Key": "${TOKEN}"})
    result = gate()
    assert "'wrong: ${TOKEN} (sorry)'" in result.err.replace("****${TOKEN}", "")


def test_a_variable_that_is_no_secret_leaves_the_labels_alone(gate, server, monkeypatch):
    monkeypatch.setenv("VERSION", "1")
    server.answer = lambda request: [int(label(text) == "positive") for text in request.body]
    endpoint(server.url + "/v${VERSION}", **BATCHED, beside={"labels": {0: "negative", 1: "positive"}})
    gate(0)
    assert accuracy() == 1


def test_a_key_written_in_the_query_is_not_printed(gate, server, kind):
    server.answer = lambda request: Reply(404, request.path.encode())
    kind.describe(server.url + "/api?code=hunter2")
    result = gate()
    result.failed_with("HTTP 404", "?code=${code}")
    assert "hunter2" not in result.err


@pytest.mark.parametrize("url", ["http://127.0.0.1:${TOKEN}/", "http://[${TOKEN}]/", "SERVER/?key=hunter2"])
def test_a_traceback_shows_no_key(inputs, server, kind, monkeypatch, url):
    monkeypatch.setenv("TOKEN", "hunter2")
    kind.describe(url.replace("SERVER", server.url), retries=0)
    with pytest.raises(AlteronError) as raised:
        alteron.check("reviews.csv", task="topic", baseline="old", candidate="remote", mr_ids=["capitalization"])
    assert "hunter2" not in "".join(traceback.format_exception(raised.value))


def test_a_logged_traceback_shows_no_key(gate, server, monkeypatch, caplog):
    monkeypatch.setenv("TOKEN", KEY)
    server.answer = lambda request: Reply(401, headers={"X-Note": f"no\r\nnot a header {KEY}"})
    endpoint(server.url, headers={"X-Key": "${TOKEN}"}, concurrency=1)
    gate(2)
    assert "Traceback" in caplog.text
    assert "abcdefghij" not in caplog.text


def test_a_whole_url_may_be_secret_and_may_hold_a_label(gate, server, monkeypatch, caplog):
    monkeypatch.setenv("MODEL_URL", f"{server.url}/positive?key=k3y0123456789")
    caplog.set_level(logging.DEBUG)
    server.answer = flask
    endpoint("${MODEL_URL}")
    result = gate(0)
    assert "k3y01234" not in f"{result}{caplog.text}{toy.contents('.')}"


def test_a_redirect_is_not_followed(gate, server, kind, monkeypatch):
    monkeypatch.setenv("TOKEN", KEY)
    with loopback.serving() as elsewhere:
        server.answer = lambda request: Reply(307, headers={"Location": elsewhere.url})
        kind.describe(server.url, headers={"X-Api-Key": "${TOKEN}"})
        gate().failed_with("HTTP 307", "Give the final URL")
        assert elsewhere.requests == []


@pytest.fixture
def proxy(server, monkeypatch):
    """It answers in the server's place, and no other proxy is set."""
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    with loopback.serving() as running:
        yield running


def test_requests_go_through_the_proxy_unless_the_server_is_exempt(gate, server, proxy, kind, monkeypatch):
    monkeypatch.setenv("HTTP_PROXY", proxy.url.replace("//", "//me:p%40ss@"))
    server.answer = proxy.answer = lambda request: Reply(400, b"seen")
    kind.describe(server.url + "/v1", concurrency=1)
    gate().failed_with("seen")
    [request] = proxy.requests
    assert request.path.startswith(server.url + "/v1")
    assert request.headers["Proxy-Authorization"] == f"Basic {b64encode(b'me:p@ss').decode()}"
    assert server.requests == []

    monkeypatch.setenv("NO_PROXY", "localhost,127.0.0.1")
    gate().failed_with("seen")
    assert (len(proxy.requests), len(server.requests)) == (1, 1)
    assert "Proxy-Authorization" not in server.requests[0].headers


def test_a_proxy_s_password_is_hidden_in_its_error_page(gate, server, proxy, kind, monkeypatch):
    monkeypatch.setenv("HTTP_PROXY", proxy.url.replace("//", "//me:hunter%402@"))
    proxy.answer = lambda request: Reply(407, f"{request.headers['Proxy-Authorization']} is hunter@2".encode())
    kind.describe(server.url)
    gate().failed_with("'Basic ${HTTP_PROXY} is ${HTTP_PROXY}'")


def test_an_endpoint_is_gated_through_a_proxy(gate, server, proxy, monkeypatch):
    monkeypatch.setenv("http_proxy", proxy.url.removeprefix("http://"))
    proxy.answer = batched(robust=True)
    endpoint(server.url, **BATCHED)
    gate(0)
    assert server.requests == []


def test_a_proxy_that_fails_is_named_and_sees_no_key(gate, server, proxy, monkeypatch):
    monkeypatch.setenv("TOKEN", KEY)
    endpoint(server.url.replace("http", "https"), headers={"X-Key": "${TOKEN}"}, concurrency=1, retries=0)
    for scheme, phrase in ("http", "The proxy for https://127.0.0.1"), ("socks5", "HTTPS_PROXY is not an HTTP proxy"):
        monkeypatch.setenv("HTTPS_PROXY", proxy.url.replace("http://", f"{scheme}://me:hunter2@"))
        result = gate()
        result.failed_with(phrase, "NO_PROXY")
        assert "hunter2" not in result.err
    [tunnel] = proxy.requests
    assert tunnel.path == server.url.removeprefix("http://")
    assert "X-Key" not in tunnel.headers


def test_a_provider_gets_nothing_from_the_environment_that_is_not_named(gate, server, monkeypatch):
    for name in "API_KEY", "ADMIN_KEY", "ORG_ID", "PROJECT_ID":
        monkeypatch.setenv(f"OPENAI_{name}", "ambient")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Proxy-Key: ambient\nauthorization: Bearer ambient")
    monkeypatch.setenv("TOKEN", KEY)
    server.answer = chat
    llm(server.url + "/open", "old")
    llm(server.url + "/keyed", api_key_env="TOKEN")
    gate(0)
    assert not any("ambient" in str(request.headers) for request in server.requests)
    assert {(request.path, request.headers["Authorization"]) for request in server.requests} == {
        ("/open/chat/completions", None),
        ("/keyed/chat/completions", f"Bearer {KEY}"),
    }


@pytest.mark.parametrize(
    ("write", "path", "settings", "phrase"),
    [
        (endpoint, "", {"headers": {"X-Api-Key": "${UNSET_KEY}"}}, "UNSET_KEY is not set"),
        (endpoint, "", {"headers": {"Authorization": "Bearer hunter2"}}, "seems to hold a key"),
        (endpoint, "", {"headers": {"X-Mine": "sk-hunter2hunter2hunter2"}}, "seems to hold a key"),
        (endpoint, "?api_key=hunter2", {}, "seems to hold a key"),
        (endpoint, "", {"request": {"text": {"text": None}}}, "quoted"),
        (endpoint, "", {"request": ["{text}", "{texts}"]}, "both one input and a batch"),
        (endpoint, "", {"request": "{texts}"}, "needs one *"),
        (endpoint, "", {"response": {"score": "p"}}, "the path to `label`"),
        (llm, "", {"api_key_env": "HUNTER2HUNTER"}, "that `api_key_env` names is not set"),
        (llm, "", {"headers": "Authorization: Bearer hunter2"}, "lines of `Name: value`"),
        (llm, "", {"headers": {"Authorization": ["Bearer hunter2"]}}, "lines of `Name: value`"),
        (llm, "", {"api_key_env": "hf_hunter2"}, "never the key"),
        (llm, "", {"api_key": "hunter2"}, "Did you mean 'api_key_env'"),
        (llm, "", {"prompt": "Is it {review}?"}, "does not show the input"),
        (llm, "", {"prompt": None}, "either `prompt` or `prompt_file`"),
        (llm, "", {"prompt": None, "prompt_file": "gone.txt"}, "gone.txt"),
        (llm, "", {"parameters": {"stream": True}}, "`stream` cannot be set"),
    ],
)
def test_a_bad_description_is_refused_before_anything_is_sent(gate, server, write, path, settings, phrase):
    write(server.url + path, **settings)
    result = gate()
    result.failed_with(phrase)
    assert "hunter2" not in result.err.lower()
    assert server.requests == []


def test_a_url_needs_a_scheme_and_holds_no_password(gate, server, kind):
    kind.describe(server.url.removeprefix("http://"))
    gate().failed_with("must start with http://")
    kind.describe(server.url.replace("//", "//me:hunter2@"))
    gate().failed_with("do not belong in the URL")


def test_a_missing_sdk_prints_its_install_command(gate, server, monkeypatch):
    monkeypatch.setitem(sys.modules, "openai", None)
    llm(server.url)
    gate().failed_with("pip install 'alteron[openai]'")


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        *((said, "positive") for said in ("Positive.", ' "POSITIVE"\n', "**positive**.", "```\npositive\n```")),
        ("\n## Positive!", "positive"),
        ("Very positive", "very positive"),
        *((said, said.lower()) for said in ("C#", "C", "1", "-1", "*", "**")),
        *((said, NO_ANSWER) for said in ("not positive", "positive, negative", "positive?", "positively", "", "1.5")),
    ],
)
def test_only_a_label_alone_is_an_answer(answer, expected):
    assert read_label(answer, ["positive", "negative", "very positive", "c", "c#", "1", "-1", "*", "**"]) == expected


def test_answers_outside_the_labels_count_as_wrong_and_are_reported(gate, server):
    def answer(request):
        text = request.body["messages"][0]["content"].lower()
        return completion("It is not negative." if "superb" in text else None if "awful" in text else label(text))

    server.answer = answer
    llm(server.url)
    result = gate()
    assert accuracy() == 0.8
    assert result.err.count("which is not a label") == 1
    assert "none of the labels" in " ".join(result.out.split())


def test_an_llm_is_asked_for_the_names_that_labels_maps(gate, server):
    words = {"positive": "Good", "negative": "Bad"}
    server.answer = lambda request: completion(words[label(request.body["messages"][0]["content"])])
    settings = {"base_url": server.url, "model": "tiny", "prompt": "{labels}: {text}"}
    describe(llm=settings, labels={word: name for name, word in words.items()})
    gate(0)
    assert server.requests[0].body["messages"][0]["content"].startswith("bad, good: ")


def test_parameters_replace_the_defaults_and_a_lack_of_tokens_is_named(gate, server):
    server.answer = lambda request: completion("<think>Well,", "length")
    llm(server.url, parameters={"temperature": None, "max_completion_tokens": 5, "seed": 1})
    gate().failed_with("the tokens ran out")
    assert server.requests[0].body.keys() == {"model", "messages", "max_completion_tokens", "seed"}


@pytest.mark.parametrize(
    ("response", "phrase"),
    [
        (completion("", "error"), "finish_reason 'error'"),
        (completion("positive", "abort"), "finish_reason 'abort'"),
        (completion("posi", "insufficient_system_resource"), "finish_reason 'insufficient_system_resource'"),
        (completion(None, "tool_calls"), "finish_reason 'tool_calls'"),
        (completion("", None), "no finish_reason"),
        (completion("Okay, so the user wants", "length"), "the tokens ran out"),
        (completion("Hm.</think>posi", "model_length"), "the tokens ran out"),
        (completion([{"type": "thinking", "thinking": []}], "length"), "the tokens ran out"),
        (completion("<think>It is positive"), "reasoning and no answer"),
        ({"choices": [{"message": {"reasoning_content": "positive"}, "finish_reason": "stop"}]}, "and no answer"),
        (completion([{"type": "image_url"}]), "not a chat completion in text"),
        (Reply(400, {"error": {"code": "context_length_exceeded"}}), "HTTP 400"),
    ],
)
def test_an_unfinished_answer_stops_the_run_and_does_not_lower_the_baseline(gate, server, response, phrase):
    server.answer = lambda request: response
    llm(server.url, concurrency=1)
    gate(baseline="remote", candidate="new").failed_with(phrase)


def test_a_label_is_read_after_reasoning_and_from_a_list_of_parts(gate, server):
    thinking = {"type": "thinking", "thinking": [{"type": "text", "text": "Is it negative?"}]}
    forms = [
        lambda said: completion(f"<think>Is it negative?</think>\n{said}"),
        lambda said: completion(f"Is it negative?\n</think>\n\n{said}"),
        lambda said: completion(f"[THINK]Is it negative?[/THINK]{said}"),
        lambda said: completion([thinking, {"type": "text", "text": said[:3]}, {"type": "text", "text": said[3:]}]),
        lambda said: completion(said, "eos"),
        lambda said: completion(said, "length"),
        lambda said: completion(said, None),
    ]
    calls = count()
    server.answer = lambda request: forms[next(calls) % len(forms)](label(request.body["messages"][0]["content"]))
    llm(server.url)
    assert "not a label" not in gate(0).err
    assert accuracy() == 1


def test_azure_gets_its_api_version_and_its_filter_counts_as_no_answer(gate, server, monkeypatch):
    def answer(request):
        text = request.body["messages"][0]["content"].lower()
        if "superb" in text:
            return Reply(400, {"error": {"code": "content_filter", "param": "prompt", "status": 400}})
        return completion(label(text), "content_filter" if "awful" in text else "stop")

    monkeypatch.setenv("TOKEN", KEY)
    server.answer = answer
    llm(f"{server.url}/openai/deployments/tiny?api-version=2024-10-21", headers={"api-key": "${TOKEN}"})
    assert "content filter" in gate().err
    assert accuracy() == 0.8
    assert {(request.path, request.headers["api-key"]) for request in server.requests} == {
        ("/openai/deployments/tiny/chat/completions?api-version=2024-10-21", KEY)
    }


def test_a_base_url_may_be_the_whole_url(gate, server):
    llm(server.url + "/tiny/chat/completions?api-version=1")
    gate().failed_with("HTTP 404")
    assert server.requests[0].path == "/tiny/chat/completions?api-version=1"


def test_a_baseline_whose_every_prompt_is_filtered_passes_nothing(gate, server):
    server.answer = lambda request: Reply(400, {"error": {"code": "content_filter"}})
    llm(server.url)
    gate(baseline="remote", candidate="new").failed_with("no better than chance")


def test_a_changed_prompt_is_gated(gate, server):
    def answer(request):
        prompt = request.body["messages"][0]["content"]
        return completion(label(prompt, robust=prompt.startswith("Ignore case.")))

    server.answer = answer
    for folder in "old", "remote":
        llm(server.url, folder, prompt=None, prompt_file="prompt.txt")
        Path(folder, "prompt.txt").write_text("Ignore case. {text}", "utf-8-sig")
    gate(0)
    Path("remote/prompt.txt").write_text("{text}")
    assert "capitalization" in gate(1).out


def test_an_endpoint_that_changed_is_asked_again_by_check_and_ci(check, ci, server):
    endpoint(server.url, "new", **BATCHED)
    for robust, code in (True, 0), (False, 1):
        server.answer = batched(robust)
        ci(code=code)
        check(code=code)


def test_the_pipeline_asks_an_endpoint_again_unless_it_has_a_revision(project, server):
    server.answer = batched(robust=True)
    endpoint(server.url, project / "models/v2", **BATCHED)
    project.repro()
    server.answer = batched(robust=False)
    project.repro(succeeds=False)
    assert "Blocked" in project.output

    server.answer = batched(robust=True)
    endpoint(server.url, project / "models/v2", **BATCHED, beside={"revision": "1"})
    project.repro(up_to="candidate")
    server.requests.clear()
    assert (project.repro(up_to="candidate"), server.requests) == (set(), [])


def test_an_endpoint_with_a_revision_is_cached_for_the_address_that_it_was_asked_at(ci, server, monkeypatch):
    server.answer = batched(robust=True)
    endpoint(server.url + "?stage=${STAGE}", "new", **BATCHED, beside={"revision": "1"})
    monkeypatch.setenv("STAGE", "staging")
    ci(code=0)
    server.requests.clear()
    ci(code=0)
    assert [len(request.body) for request in server.requests] == [4]  # asked again, as a check

    server.answer = batched(robust=False)
    monkeypatch.setenv("STAGE", "production")
    ci(code=1)


@pytest.mark.parametrize("task", ["pair", "multilabel", "score", "entities"])
def test_an_endpoint_serves_every_task(gate, server, task):
    tagged.write_rows("rows.jsonl", tagged.ROWS[task][::3])
    tagged.write_model("old", task)
    model, item = tagged.live(task), {"text": "{text}", "text_pair": "{text_pair}"} if task == "pair" else "{text}"
    server.answer = lambda request: Reply(200, {"results": model(request.body["inputs"])})
    path = {"score" if task == "score" else "label": "results.*"}
    endpoint(server.url, request={"inputs": {"$each": item}}, response=path)
    gate(0, data="rows.jsonl", task=task)
    assert {float(row["delta"] or 0) for row in toy.read_csv("out/guards.csv")} == {0}


def test_a_key_that_comes_back_as_one_of_several_labels_is_hidden(gate, server, monkeypatch):
    monkeypatch.setenv("TOKEN", KEY)
    tagged.write_rows("rows.jsonl", tagged.ROWS["multilabel"][:40])
    tagged.write_model("old", "multilabel")
    server.answer = lambda request: Reply(200, {"label": ["invoice", request.headers["Authorization"]]})
    endpoint(server.url, headers={"Authorization": "Bearer ${TOKEN}"}, response={"label": "label"})
    everything = f"{gate(1, data='rows.jsonl', task='multilabel')}{toy.contents('.')}".lower()
    assert "bearer ${token}" in everything
    assert "k3y01234" not in everything
