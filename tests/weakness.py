"""Shows that a relation catches a small model with exactly one weakness, and passes the same model without it."""

import alteron
import toy

_ALARMS = ("blocked", "warning", "fairness-alert")


def sure(label, score=0.9):
    return {"label": label, "score": score}


def _batched(answer):
    return lambda inputs: [answer(*(each.values() if isinstance(each, dict) else [each])) for each in inputs]


def compare_models(run, mr_id, rows, old, new, task="sentiment"):
    """Check two functions, in the folder of `run`, from a text, or a premise and a hypothesis, to `sure(...)`."""
    toy.write_csv("data.csv", rows, ("premise", "hypothesis", "label") if task == "nli" else ("text", "label"))
    alteron.check(
        "data.csv", _batched(old), _batched(new), task=task, mr_ids=mr_id.split(), output_dir="out", search=False
    )
    return toy.read_json("out/ci_summary.json")


def assert_catches(run, mr_id, rows, sound, weak, task="sentiment"):
    """Both models get every source right, so accuracy cannot tell them apart. `rows` must give 30 pairs or more."""
    summary = compare_models(run, mr_id, rows, sound, weak, task)
    [finding] = summary["relations"]
    accuracy = next(guard for guard in summary["guards"] if guard["measure"] == "accuracy")
    assert (accuracy["rate_old"], accuracy["rate_new"]) == (1, 1), accuracy
    assert finding["rate_old"] == 1, finding
    assert finding["status"] in _ALARMS, finding
    return summary
