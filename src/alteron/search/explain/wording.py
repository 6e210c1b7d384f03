"""Causes in plain sentences."""

from collections.abc import Iterator, Sequence

from alteron.errors import count
from alteron.search.explain.cases import Case
from alteron.search.explain.causes import Suspect, dominant_answer
from alteron.search.explain.characters import CHARACTER_KINDS
from alteron.search.explain.experiments import HIDDEN_TRUNCATION
from alteron.search.explain.findings import Cause, Rate
from alteron.search.explain.groups import Cohort
from alteron.search.explain.normal_forms import NORMAL_FORMS
from alteron.search.explain.tokenizers import TokenizerPair, describe_limit
from alteron.search.explain.traits import Trait
from alteron.search.explain.truncation import MeasuredLimit

# Each kind's title, and what marks the cases that have it.
_TITLES_AND_MARKS = {
    "relation": ("The candidate is less robust to {}.", "under {}"),
    "variant": ("The candidate is less robust to {}.", "under {}"),
    "word": ('The word "{}" goes with failure.', 'with "{}"'),
    "word-added": ('Adding the word "{}" goes with failure.', 'where "{}" was added'),
    "word-edited": ('Editing the word "{}" goes with failure.', 'where "{}" was edited'),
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


def describe(
    suspect: Suspect, failures: Sequence[Case], tokenizers: TokenizerPair, limit: MeasuredLimit | None
) -> Cause:
    """Return a cause as explain.json stores it, with a title and sentences of evidence.

    `failures` are the cases that it accounts for, and `limit` is the length limit that was measured, if any.
    """
    group, ablation = suspect.group, suspect.ablation
    answer, is_spelling = dominant_answer(failures), ablation.control_breaks and not ablation.is_word
    evidence = [_rates(suspect), *_experiment(suspect)]
    if answer:
        times = sum(case.new[-1].label == answer for case in failures)
        evidence.append(f'The candidate answers "{answer}" on {times:,} of the {count(len(failures), "failure")}.')
    if limit and group.trait == HIDDEN_TRUNCATION:
        part = f" of the {failures[0].trial.task.pair_names[limit.part]}" if len(failures[0].shown) > 1 else ""
        extent = f"the {limit.end} {count(limit.size, limit.unit)}{part}"
        title = f"Truncation: the candidate reads only about {extent}."
        tried = count(sum(map(limit.truncates, limit.measured)), "longer input")
        evidence.insert(1, f"Its answer is the same without the rest on {tried} tried.")
    elif is_spelling:
        title = "Spelling: the candidate loses a word when any letter in it changes, and the baseline did not."
    else:
        title = _title(suspect, answer, tokenizers)
    if not ablation.confirms:
        evidence.append("This describes the failures. No experiment has shown that it causes them.")
    return Cause(
        kind="spelling" if is_spelling else group.trait.kind,
        value=group.trait.value,
        title=title,
        evidence=evidence,
        failures=len(failures),
        with_it=group.with_it,
        without_it=group.without_it,
        p_value=float(f"{group.p_value:.2g}"),
        experiment=ablation.experiment,
        confirmed=ablation.confirms,
    )


def _title(suspect: Suspect, answer: str | None, tokenizers: TokenizerPair) -> str:
    kind, value = suspect.group.trait
    if kind in NORMAL_FORMS:
        if not (role := tokenizers.ignored_by.get(kind)):
            return f"{kind.capitalize()}: the versions treat {NORMAL_FORMS[kind].feature} differently."
        if kind == "case":
            how = "no longer lower-cases" if role == "baseline" else "now lower-cases"
            return f"Case: the candidate's tokenizer {how} the text."
        how = "no longer ignores" if role == "baseline" else "now ignores"
        return f"{kind.capitalize()}: the candidate's tokenizer {how} {NORMAL_FORMS[kind].feature}."
    if kind == "truncation" and tokenizers.new:
        before = f", and the baseline {describe_limit(tokenizers.old.reader)}" if tokenizers.old else ""
        return f"Truncation: the candidate reads only {describe_limit(tokenizers.new.reader)}{before}."
    if kind == "characters":
        effect = f'trigger the class "{answer}"' if answer else "break the candidate"
        plural = CHARACTER_KINDS[value].plural
        return f"{plural[0].upper()}{plural[1:]} {effect if suspect.ablation.confirms else 'go with failure'}."
    if kind == "word" and suspect.ablation.confirms:
        return f'The word "{value}" ' + (f'triggers the class "{answer}".' if answer else "breaks the candidate.")
    if kind == "word-added" and suspect.ablation.confirms:
        return f'Adding the word "{value}" breaks the candidate.'
    title, _ = _TITLES_AND_MARKS[kind]
    return title.format(value)


def _mark(trait: Trait) -> str:
    """Return the phrase that marks the cases with a trait, such as "of more than 20 words"."""
    if trait.kind == "characters":
        return f"with {CHARACTER_KINDS[trait.value].plural}"
    if trait.kind in NORMAL_FORMS:
        return f"with {NORMAL_FORMS[trait.kind].feature}"
    _, mark = _TITLES_AND_MARKS[trait.kind]
    return mark.format(trait.value)


def _among(cohort: Cohort) -> str:
    """Return the plural noun for a cohort's cases."""
    nouns = {"sources": "sources", "class": '"{}" sources', "relation": "{} pairs"}
    return nouns.get(cohort.kind, "cases").format(cohort.name)


def percent(rate: Rate) -> str:
    """Return the share of cases that broke as a whole percentage, or to one decimal place if between 0 and 1%."""
    share = rate.broke / rate.of
    return f"{share:.1%}" if 0 < share < 0.01 else f"{share:.0%}"


def _rates(suspect: Suspect) -> str:
    """Return the sentence that compares how often cases broke with the trait and without it."""
    group = suspect.group
    inside, outside = group.with_it, group.without_it
    fact = f"{inside.broke:,} of {inside.of:,} {_among(group.cohort)} {_mark(group.trait)} broke ({percent(inside)})"
    if not outside.of:
        return f"{fact}. There are no others to compare with."
    return f"{fact}, against {outside.broke:,} of {outside.of:,} others ({percent(outside)})."


def _experiment(suspect: Suspect) -> Iterator[str]:
    """Yield the sentences on what taking the trait out and its control showed, if enough failures were tried."""
    (kind, value), ablation = suspect.group.trait, suspect.ablation
    if ablation.experiment:
        change = {name: form.description for name, form in NORMAL_FORMS.items()}
        change["truncation"] = "cut as the candidate cuts it"
        effect = "both versions pass" if ablation.both_pass >= ablation.both_fail else "the baseline fails too on"
        what = CHARACTER_KINDS[value].plural if kind == "characters" else f'"{value}"'
        done = f"the text {change[kind]}" if kind in change else f"{what} taken out"
        yield f"With {done}, {effect} {ablation.confirming} of {ablation.tried} failures tried."
    if (control := ablation.control) and ablation.is_word:
        yield f"Added to {control.tried} other texts, it breaks the candidate alone on {control.confirming}."
    elif control:
        yield f"With a plain wrong letter in their place, {control.confirming} of {control.tried} still break."
