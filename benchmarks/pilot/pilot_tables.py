"""The tables of docs/evidence/ground-truth.md, from the 27 reports under each rule."""

from collections.abc import Sequence

from tables import PARAMS, Report, accuracy, having, publish, read_report, signed, table, verdict

TRANSITIONS = "retraining", "distillation", "quantisation"
# Table II of the paper: flags, blocks, and the change in pass rate.
PAPER = {
    "sa_sst2": (0, 0, -0.0483),
    "sa_imdb": (0, 0, -0.0299),
    "nli_snli": (0, 0, -0.0207),
    "nli_multinli": (0, 0, -0.0354),
    "gen_sst2": (4, 3, -0.2596),
    "gen_imdb": (3, 3, -0.1905),
    "gen_snli": (3, 1, -0.0741),
    "gen_multinli": (6, 4, -0.2444),
    "gen_agnews": (0, 0, -0.0313),
}

Run = tuple[str, str]
"""A profile and a transition."""


def by_threshold(run: Run) -> Report:
    return read_report("reports", "paper-full", *run)


def by_default(run: Run) -> Report:
    return read_report("reports", "release-full", *run)


def counts(runs: Sequence[Run]) -> list[str]:
    """Of relations under either rule, and then of what only Alteron's rule has."""
    papers, ours = ([row for run in runs for row in rule(run)["relations"]] for rule in (by_threshold, by_default))
    evident = sum(row["status"] in ("blocked", "warning", "fairness-alert") for row in ours)
    worst = min(row["delta"] for row in papers if row["delta"] is not None)
    return [
        f"{sum(row['flagged'] for row in papers)} ({sum(row['status'] == 'blocked' for row in papers)})",
        signed(worst),
        f"{evident} ({sum(row['status'] == 'blocked' for row in ours)})",
        str(sum(bool({"accuracy", "class-recall"} & {*having("blocked", by_default(run))}) for run in runs)),
    ]


def one_report(run: Run) -> list[str]:
    right = accuracy(by_default(run))
    flags = (
        f"{'**' * (row['status'] == 'blocked')}{row['measure']}{'**' * (row['status'] == 'blocked')} "
        f"{signed(row['delta'])} ({row['n']})"
        for row in by_threshold(run)["relations"]
        if row["flagged"]
    )
    return [*run, f"{right['rate_old']:.3f} → {right['rate_new']:.3f}", ", ".join(flags), verdict(by_default(run))]


def main() -> None:
    runs = [(profile["name"], transition) for profile in PARAMS["profiles"] for transition in TRANSITIONS]
    ours = "Paper's rule", "Worst delta", "Alteron's rule", "Guards block"
    by_profile = [
        [name, f"{flags} ({blocks})", signed(worst), *counts([run for run in runs if run[0] == name])]
        for name, (flags, blocks, worst) in PAPER.items()
    ]
    flags, blocks, worst = zip(*PAPER.values(), strict=True)
    by_profile.append(["All", f"{sum(flags)} ({sum(blocks)})", signed(min(worst)), *counts(runs)])
    by_transition = [[name, *counts([run for run in runs if run[1] == name])] for name in TRANSITIONS]
    publish(
        "Pilot",
        [
            table(["Profile", "Table II", "Its delta", *ours], by_profile),
            table(["Update", *ours], by_transition),
            table(
                ["Profile", "Update", "Accuracy", "Flagged by the paper's rule", "Alteron's rule"],
                map(one_report, runs),
            ),
        ],
    )


if __name__ == "__main__":
    main()
