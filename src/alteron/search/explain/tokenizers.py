"""How the two versions' tokenizers read the same inputs, and where they differ."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from functools import cached_property
from itertools import islice

from alteron.models.backends.reader import Reader, ShowsTokens
from alteron.models.model import Model, naming
from alteron.search.explain.cases import Case
from alteron.search.explain.findings import Token, TokenizerDifference
from alteron.search.explain.normal_forms import FORMS
from alteron.task.inputs import Texts

_CHUNK = 2000  # inputs tokenised at a time
_COMPARED, _PROBED = 500, 50
_MOSTLY = 0.9  # a text that spells a special token is read differently in lower case by any tokenizer
_SHOWN = 14  # tokens


@dataclass(frozen=True, slots=True)
class Reading:
    count: int
    """Of all its tokens, special ones included."""
    unknown: int
    key: int


@dataclass
class Tokenizer:
    model: Model
    reader: Reader
    readings: dict[Texts, Reading] = field(default_factory=dict)

    @classmethod
    def of(cls, model: Model) -> "Tokenizer | None":
        with naming(model.spec):
            reader = model.backend.reader() if isinstance(model.backend, ShowsTokens) else None
        return cls(model, reader) if reader else None

    def split(self, *inputs: Texts) -> list[list[str]]:
        with naming(self.model.spec):
            return self.reader.split(inputs)

    def read(self, inputs: Sequence[Texts]) -> None:
        for start in range(0, len(inputs), _CHUNK):
            chunk = inputs[start : start + _CHUNK]
            for texts, tokens in zip(chunk, self.split(*chunk), strict=True):
                self.readings[texts] = Reading(len(tokens), tokens.count(self.reader.unknown or ""), hash((*tokens,)))

    def cuts(self, texts: Texts) -> bool:
        return self.reader.limit is not None and self.readings[texts].count > self.reader.limit

    def as_cut(self, texts: Texts) -> Texts:
        """About what the model is given of an input: as many words of each text as fit."""
        words = [text.split(" ") for text in texts]

        def keeping(count: int) -> Texts:
            return tuple(" ".join(each[-count:] if self.reader.cuts_start else each[:count]) for each in words)

        low, high = 1, max(map(len, words))
        while low < high:
            middle = (low + high + 1) // 2
            fits = len(self.split(keeping(middle))[0]) <= (self.reader.limit or 0)
            low, high = (middle, high) if fits else (low, middle - 1)
        return keeping(low)

    def ignores(self, form: str) -> bool:
        """Asked of real inputs too: a small vocabulary reads any made-up example as unknown, however it is written."""
        affected = (texts for texts in self.readings if normalised(texts, form) != texts)
        inputs = [(FORMS[form].example,), *islice(affected, _PROBED)]
        pairs = zip(self.split(*inputs), self.split(*(normalised(texts, form) for texts in inputs)), strict=True)
        same = [written == plain for written, plain in pairs]
        return sum(same) >= _MOSTLY * len(same)


@dataclass(frozen=True)
class Tokenizers:
    old: Tokenizer | None
    new: Tokenizer | None

    @cached_property
    def ignored_by(self) -> dict[str, str]:
        """For each normal form that just one tokenizer applies, that version's role."""
        if not (self.old and self.new):
            return {}
        sides = {form: (self.old.ignores(form), self.new.ignores(form)) for form in FORMS}
        return {form: "baseline" if old else "candidate" for form, (old, new) in sides.items() if old != new}

    @cached_property
    def shortened(self) -> dict[Texts, str]:
        """Inputs of which one tokenizer returns only an end, with which end. A function that cuts states no limit."""
        if not (self.old and self.new):
            return {}
        old, new = self.old.readings, self.new.readings
        unlike = [texts for texts in old if old[texts].key != new[texts].key]
        ends: dict[Texts, str] = {}
        for start in range(0, len(unlike), _CHUNK):
            chunk = unlike[start : start + _CHUNK]
            found = zip(chunk, map(_end_kept, self.old.split(*chunk), self.new.split(*chunk)), strict=True)
            ends |= {texts: end for texts, end in found if end}
            if len(ends) < _MOSTLY * (start + len(chunk)):  # other rules drop a first or last word now and then
                return {}
        return ends

    def cuts_sooner(self, texts: Texts) -> bool:
        """Whether the candidate loses a part of the input that the baseline is not known to lose."""
        if not (self.new and self.new.cuts(texts)):
            return False
        if not (self.old and self.old.cuts(texts)):
            return True
        old, new = self.old.reader, self.new.reader
        return (new.limit or 0) < (old.limit or 0) or old.cuts_start != new.cuts_start

    def differences(self, cases: Sequence[Case]) -> Iterator[TokenizerDifference]:
        """Those that show on these cases, each with the tokens of a short input, if possible one that broke."""
        if not (self.old and self.new):
            return
        inputs = list(dict.fromkeys(case.shown for case in cases))
        broken = {case.shown for case in cases if case.broke}
        ranked = sorted(inputs, key=lambda texts: (texts not in broken, abs(sum(map(len, texts)) - 30)))
        unlike = [texts for texts in ranked if self.old.readings[texts].key != self.new.readings[texts].key]
        for form, role in self.ignored_by.items():
            if affected := [texts for texts in unlike if texts != normalised(texts, form)]:
                other = "candidate" if role == "baseline" else "baseline"
                fact = f"The {role}'s tokenizer ignores {FORMS[form].feature}, and the {other}'s does not."
                alone = normalised(affected[0], *(each for each in self.ignored_by if each != form))
                yield self._difference(form, f"{fact} {_share(affected, inputs)} read differently.", alone)
        if cut := [texts for texts in ranked if self.cuts_sooner(texts) or self.old.cuts(texts) > self.new.cuts(texts)]:
            limits = f"The baseline reads {reach(self.old.reader)}, and the candidate {reach(self.new.reader)}."
            yield self._difference("length-limit", f"{limits} {_share(cut, inputs)} cut differently.", cut[0])
        if short := [texts for texts in unlike if texts in self.shortened]:
            role = "candidate" if self.new.readings[short[0]].count < self.old.readings[short[0]].count else "baseline"
            fact = f"The {role}'s tokenizer returns only the {self.shortened[short[0]]} tokens of the other's."
            yield self._difference("length-limit", f"{fact} {_share(short, inputs)} cut.", short[0])
        unlike = [texts for texts in unlike if texts not in self.shortened]
        plain = [normalised(texts, *self.ignored_by) for texts in unlike[:_COMPARED]]
        both = zip(plain, self.old.split(*plain), self.new.split(*plain), strict=True)
        if others := [texts for texts, old, new in both if old != new and not _end_kept(old, new)]:
            fact = f"The tokenizers have different vocabularies or rules. {_share(unlike, inputs)} read differently."
            yield self._difference("vocabulary", fact, others[0])

    def _difference(self, kind: str, sentence: str, texts: Texts) -> TokenizerDifference:
        assert self.old
        assert self.new
        old, new = (_given(side.split(texts)[0], side.reader) for side in (self.old, self.new))
        blocks = SequenceMatcher(None, old, new, autojunk=False).get_matching_blocks()
        start = max(0, blocks[0].size - _SHOWN // 2) if blocks[0][:2] == (0, 0) else 0
        shared_old = {a + step for a, _, size in blocks for step in range(size)}
        shared_new = {b + step for _, b, size in blocks for step in range(size)}
        return TokenizerDifference(
            kind, sentence, texts, _window(old, shared_old, start), _window(new, shared_new, start)
        )


def normalised(texts: Texts, *forms: str) -> Texts:
    for form in forms:
        texts = tuple(map(FORMS[form].apply, texts))
    return texts


def reach(reader: Reader) -> str:
    if reader.limit is None:
        return "an unknown number of tokens"
    return f"the {'last' if reader.cuts_start else 'first'} {reader.limit:,} tokens"


def _end_kept(old: Sequence[str], new: Sequence[str]) -> str | None:
    """Which end of the longer the shorter is. Its token at the cut may be a special one, or a part of a word."""
    short, long = sorted((old, new), key=len)
    if not 1 < len(short) < len(long):
        return None
    if short[:-1] == long[: len(short) - 1] and (short[-1] == long[-1] or long[len(short) - 1].startswith(short[-1])):
        return "first"
    if short[1:] == long[1 - len(short) :] and (short[0] == long[0] or long[-len(short)].endswith(short[0])):
        return "last"
    return None


def _share(part: Sequence[Texts], whole: Sequence[Texts]) -> str:
    return f"{len(part):,} of {len(whole):,} inputs {'is' if len(part) == 1 else 'are'}"


def _given(tokens: list[str], reader: Reader) -> list[str]:
    """A tokenizer cuts the text and keeps its special tokens, which as a rule stand first and last."""
    if reader.limit is None or len(tokens) <= reader.limit:
        return tokens
    kept = 1 if reader.cuts_start else reader.limit - 1
    return tokens[:kept] + tokens[len(tokens) - (reader.limit - kept) :]


def _window(tokens: Sequence[str], shared: set[int], start: int) -> list[Token]:
    shown = [Token(tokens[at], at not in shared) for at in range(start, min(len(tokens), start + _SHOWN))]
    gap = [Token("...", False)]
    return gap * (start > 0) + shown + gap * (start + _SHOWN < len(tokens))
