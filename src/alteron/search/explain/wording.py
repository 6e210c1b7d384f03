"""Causes in plain sentences."""

from collections.abc import Iterator, Sequence

from alteron.search.explain.cases import Case
from alteron.search.explain.causes import Found, one_answer
from alteron.search.explain.characters import CHARACTERS
from alteron.search.explain.experiments import UNSEEN_CUT
from alteron.search.explain.findings import Cause, Rate
from alteron.search.explain.groups import Scope
from alteron.search.explain.normal_forms import FORMS
from alteron.search.explain.reach import Reach
from alteron.search.explain.tokenizers import Tokenizers, reach
from alteron.search.explain.traits import Trait
from alteron.task.inputs import PAIR

# Each kind's title, and what marks the cases that have it.
_WORDS = {
    "relation": ("The candidate is less robust to {}.", "under {}"),
    "variant": ("The candidate is less robust to {}.", "under {}"),
    "word": ('The word "{}" goes with failure.', 'with "{}"'),
    "word-added": ('Adding the word "{}" breaks the candidate.', 'where "{}" was added'),
    "word-edited": ('Editing the word "{}" breaks the candidate.', 'where "{}" was edited'),
    "class": ('The candidate is worse on the class "{}".', 'labelled "{}"'),
    "answer": ('The candidate now answers "{}" too often.', 'of the classes that lose to "{}"'),
    "slice": ("The candidate is worse where {}.", "with {}"),
    "longer": ("The candidate is worse on long texts.", "of more than {} words"),
    "shorter": ("The candidate is worse on short texts.", "of at most {} words"),
    "truncation": ("Truncation.", "that it cuts short"),
    "unknown-tokens": ("The candidate's tokenizer reads words as unknown tokens.", "with newly unknown tokens"),
    "vocabulary": ("The two tokenizers split the text differently.", "that are split differently"),
    "fragmented-tokens": ("The candidate is worse on words that fragment into many tokens.", "with fragmented words"),
}


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def describe(found: Found, failures: Sequence[Case], tokenizers: Tokenizers, measured: Reach | None) -> Cause:
    group, result = found.group, found.result
    answer = one_answer(failures)
    evidence = [_rates(found), *_experiment(found)]
    if answer:
        times = sum(case.new[-1].label == answer for case in failures)
        evidence.append(f'The candidate answers "{answer}" on {times:,} of the {count(len(failures), "failure")}.')
    if measured and group.trait == UNSEEN_CUT:
        part = f" of the {PAIR[measured.part]}" if len(failures[0].shown) > 1 else ""
        extent = f"the {measured.end} {count(measured.size, measured.unit)}{part}"
        title = f"Truncation: the candidate reads only about {extent}."
        tried = count(sum(map(measured.cuts, measured.measured)), "longer input")
        evidence.insert(1, f"Its answer is the same without the rest on {tried} tried.")
    else:
        title = _title(found, answer, tokenizers)
    p_value = float(f"{group.p_value:.2g}")
    rates = group.with_it, group.without_it
    return Cause(*group.trait, title, evidence, len(failures), *rates, p_value, result.experiment, result.confirms)


def _title(found: Found, answer: str | None, tokenizers: Tokenizers) -> str:
    kind, value = found.group.trait
    if kind in FORMS:
        if not (role := tokenizers.ignored_by.get(kind)):
            return f"{kind.capitalize()}: the versions treat {FORMS[kind].feature} differently."
        if kind == "case":
            how = "no longer lower-cases" if role == "baseline" else "now lower-cases"
            return f"Case: the candidate's tokenizer {how} the text."
        how = "no longer ignores" if role == "baseline" else "now ignores"
        return f"{kind.capitalize()}: the candidate's tokenizer {how} {FORMS[kind].feature}."
    if kind == "truncation" and tokenizers.new:
        before = f", and the baseline {reach(tokenizers.old.reader)}" if tokenizers.old else ""
        return f"Truncation: the candidate reads only {reach(tokenizers.new.reader)}{before}."
    if kind == "characters":
        effect = f'trigger the class "{answer}"' if answer else "break the candidate"
        plural = CHARACTERS[value].plural
        return f"{plural[0].upper()}{plural[1:]} {effect if found.result.confirms else 'go with failure'}."
    if kind == "word" and found.result.confirms:
        return f'The word "{value}" ' + (f'triggers the class "{answer}".' if answer else "breaks the candidate.")
    return _WORDS[kind][0].format(value)


def _mark(trait: Trait) -> str:
    if trait.kind == "characters":
        return f"with {CHARACTERS[trait.value].plural}"
    return f"with {FORMS[trait.kind].feature}" if trait.kind in FORMS else _WORDS[trait.kind][1].format(trait.value)


def _among(scope: Scope) -> str:
    nouns = {"sources": "sources", "class": '"{}" sources', "relation": "{} pairs"}
    return nouns.get(scope.kind, "cases").format(scope.name)


def percent(rate: Rate) -> str:
    share = rate.broke / rate.of
    return f"{share:.1%}" if 0 < share < 0.01 else f"{share:.0%}"


def _rates(found: Found) -> str:
    group = found.group
    inside, outside = group.with_it, group.without_it
    fact = f"{inside.broke:,} of {inside.of:,} {_among(group.scope)} {_mark(group.trait)} broke ({percent(inside)})"
    if not outside.of:
        return f"{fact}. There are no others to compare with."
    return f"{fact}, against {outside.broke:,} of {outside.of:,} others ({percent(outside)})."


def _experiment(found: Found) -> Iterator[str]:
    (kind, value), result = found.group.trait, found.result
    if result.experiment:
        change = {"truncation": "cut as the candidate cuts it", **{name: form.done for name, form in FORMS.items()}}
        effect = "both versions pass" if result.healed >= result.spread else "the baseline fails too on"
        what = CHARACTERS[value].plural if kind == "characters" else f'"{value}"'
        done = f"the text {change[kind]}" if kind in change else f"{what} taken out"
        yield f"With {done}, {effect} {result.experiment.confirming} of {result.tried} failures tried."
