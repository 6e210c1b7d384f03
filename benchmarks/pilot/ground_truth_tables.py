"""The tables of docs/evidence/ground-truth.md, from each update's two reports."""

from importlib import import_module

from tables import PARAMS, accuracy, having, publish, read_report, signed, table, verdict

GATES = "Accuracy alone", "Paper's rule", "Alteron's rule"


def blocks(name: str) -> tuple[bool, bool, bool]:
    """By each of GATES."""
    papers, ours = (read_report("checks", name, profile) for profile in ("paper-fast", "pr-fast"))
    return accuracy(ours)["flagged"], papers["verdict"] == "blocked", ours["verdict"] == "blocked"


def one_update(name: str) -> list[str]:
    update = PARAMS["updates"][name]
    papers, ours = (read_report("checks", name, profile) for profile in ("paper-fast", "pr-fast"))
    lost = signed(accuracy(ours)["delta"])
    undecided = [row["measure"] for row in (*ours["guards"], *ours["relations"]) if row["severity"] == "hard-fail"]
    undecided = [measure for measure in having("undecided", ours) if measure in undecided and not blocks(name)[2]]
    return [
        getattr(import_module(update["kind"]), name).__doc__,
        update["data"],
        f"**{lost}**" if accuracy(ours)["flagged"] else lost,
        verdict(papers),
        verdict(ours) + (f"; undecided on {', '.join(undecided)}" if undecided else ""),
    ]


def main() -> None:
    faults, harmless = (
        [name for name, update in PARAMS["updates"].items() if update["kind"] == kind]
        for kind in ("faults", "harmless")
    )
    totals = (
        [gate, *(f"{sum(blocks(name)[at] for name in names)} of {len(names)}" for names in (faults, harmless))]
        for at, gate in enumerate(GATES)
    )
    publish(
        "Ground truth",
        [
            table(["Gate", "Faults caught", "Harmless updates blocked"], totals),
            table(["Fault", "Data", *GATES], map(one_update, faults)),
            table(["Update", "Data", *GATES], map(one_update, harmless)),
        ],
    )


if __name__ == "__main__":
    main()
