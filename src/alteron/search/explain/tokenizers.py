"""How the two versions' tokenizers read the same inputs, and where they differ."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from functools import cached_property
from itertools import islice

from alteron.models.backends.reader import ShowsTokens, TokenizerView
from alteron.models.model import Model, naming_errors
from alteron.search.explain.cases import Case
from alteron.search.explain.findings import Token, TokenizerDifference
from alteron.search.explain.normal_forms import NORMAL_FORMS, normalised
from alteron.task.inputs import Texts

_CHUNK = 2000  # inputs tokenised at a time
_COMPARED, _PROBED = 500, 50
_MOSTLY = 0.9  # a text that spells a special token is read differently in lower case by any tokenizer
_SHOWN = 14  # tokens


@dataclass(frozen=True, slots=True)
class TokenSummary:
    """What is kept of one input's tokens: how many there are, how many are unknown, and a hash of them all."""

    count: int
    """Of all its tokens, special ones included."""
    unknown: int
    key: int


@dataclass
class Tokenizer:
    """One version's tokenizer, with a summary of the tokens of each input that it has read."""

    model: Model
    reader: TokenizerView
    summaries: dict[Texts, TokenSummary] = field(default_factory=dict)

    @classmethod
    def of(cls, model: Model) -> "Tokenizer | None":
        """Return a model's tokenizer, or None if its backend shows none."""
        with naming_errors(model.spec):
            reader = model.backend.reader() if isinstance(model.backend, ShowsTokens) else None
        return cls(model, reader) if reader else None

    def split(self, *inputs: Texts) -> list[list[str]]:
        """Return each input's tokens, special ones included, before any are cut off."""
        with naming_errors(self.model.spec):
            return self.reader.split(inputs)

    def read(self, inputs: Sequence[Texts]) -> None:
        """Tokenise these inputs, and keep a summary of each in `summaries`."""
        for start in range(0, len(inputs), _CHUNK):
            chunk = inputs[start : start + _CHUNK]
            for texts, tokens in zip(chunk, self.split(*chunk), strict=True):
                unknown = tokens.count(self.reader.unknown or "")
                self.summaries[texts] = TokenSummary(len(tokens), unknown, hash(tuple(tokens)))

    def truncates(self, texts: Texts) -> bool:
        """Tell whether an input that has been read has more tokens than the model's limit. False if none is known."""
        return self.reader.limit is not None and self.summaries[texts].count > self.reader.limit

    def truncated(self, texts: Texts) -> Texts:
        """Return about what the model is given of an input: as many words of each text as fit its limit."""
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
        """Tell whether nine in ten inputs give the same tokens with and without the named normal form applied.

        Real inputs are tried too: a small vocabulary reads any made-up example as unknown, however it is written.
        """
        affected = (texts for texts in self.summaries if normalised(texts, form) != texts)
        inputs = [(NORMAL_FORMS[form].example,), *islice(affected, _PROBED)]
        pairs = zip(self.split(*inputs), self.split(*(normalised(texts, form) for texts in inputs)), strict=True)
        same = [written == plain for written, plain in pairs]
        return sum(same) >= _MOSTLY * len(same)


@dataclass(frozen=True)
class TokenizerPair:
    """The baseline's tokenizer and the candidate's. Either is None if that version shows none."""

    old: Tokenizer | None
    new: Tokenizer | None

    @cached_property
    def ignored_by(self) -> dict[str, str]:
        """For each normal form that just one tokenizer applies, that version's role: "baseline" or "candidate"."""
        if not (self.old and self.new):
            return {}
        sides = {form: (self.old.ignores(form), self.new.ignores(form)) for form in NORMAL_FORMS}
        return {form: "baseline" if old else "candidate" for form, (old, new) in sides.items() if old != new}

    @cached_property
    def shortened(self) -> dict[Texts, str]:
        """The inputs of which one tokenizer returns only the "first" or the "last" of the other's tokens, with which.

        This finds a function that cuts its input but states no limit. It is empty unless nine in ten of the inputs that
        are read differently are such.
        """
        if not (self.old and self.new):
            return {}
        old, new = self.old.summaries, self.new.summaries
        unlike = [texts for texts in old if old[texts].key != new[texts].key]
        ends: dict[Texts, str] = {}
        for start in range(0, len(unlike), _CHUNK):
            chunk = unlike[start : start + _CHUNK]
            found = zip(chunk, map(_end_kept, self.old.split(*chunk), self.new.split(*chunk)), strict=True)
            ends |= {texts: end for texts, end in found if end}
            if len(ends) < _MOSTLY * (start + len(chunk)):  # other rules drop a first or last word now and then
                return {}
        return ends

    def truncates_sooner(self, texts: Texts) -> bool:
        """Tell whether the candidate loses a part of the input that the baseline is not known to lose."""
        if not (self.new and self.new.truncates(texts)):
            return False
        if not (self.old and self.old.truncates(texts)):
            return True
        old, new = self.old.reader, self.new.reader
        return (new.limit or 0) < (old.limit or 0) or old.cuts_start != new.cuts_start

    def differences(self, cases: Sequence[Case]) -> Iterator[TokenizerDifference]:
        """Yield how the tokenizers differ on these cases: in normal forms, in length limits, and in vocabulary.

        Each comes with the tokens of a short input, if possible one that broke. Nothing unless both are known.
        """
        if not (self.old and self.new):
            return
        inputs = list(dict.fromkeys(case.shown for case in cases))
        broken = {case.shown for case in cases if case.broke}
        ranked = sorted(inputs, key=lambda texts: (texts not in broken, abs(sum(map(len, texts)) - 30)))
        unlike = [texts for texts in ranked if self.old.summaries[texts].key != self.new.summaries[texts].key]
        for form, role in self.ignored_by.items():
            if affected := [texts for texts in unlike if texts != normalised(texts, form)]:
                other = "candidate" if role == "baseline" else "baseline"
                fact = f"The {role}'s tokenizer ignores {NORMAL_FORMS[form].feature}, and the {other}'s does not."
                alone = normalised(affected[0], *(each for each in self.ignored_by if each != form))
                yield self._difference(form, f"{fact} {_share(affected, inputs)} read differently.", alone)
        only_old_cuts = {texts for texts in ranked if self.old.truncates(texts) and not self.new.truncates(texts)}
        if cut := [texts for texts in ranked if self.truncates_sooner(texts) or texts in only_old_cuts]:
            old_limit, new_limit = describe_limit(self.old.reader), describe_limit(self.new.reader)
            limits = f"The baseline reads {old_limit}, and the candidate {new_limit}."
            yield self._difference("length-limit", f"{limits} {_share(cut, inputs)} cut differently.", cut[0])
        if short := [texts for texts in unlike if texts in self.shortened]:
            old_count, new_count = self.old.summaries[short[0]].count, self.new.summaries[short[0]].count
            role = "candidate" if new_count < old_count else "baseline"
            fact = f"The {role}'s tokenizer returns only the {self.shortened[short[0]]} tokens of the other's."
            yield self._difference("length-limit", f"{fact} {_share(short, inputs)} cut.", short[0])
        unlike = [texts for texts in unlike if texts not in self.shortened]
        plain = [normalised(texts, *self.ignored_by) for texts in unlike[:_COMPARED]]
        both = zip(plain, self.old.split(*plain), self.new.split(*plain), strict=True)
        if others := [texts for texts, old, new in both if old != new and not _end_kept(old, new)]:
            fact = f"The tokenizers have different vocabularies or rules. {_share(unlike, inputs)} read differently."
            yield self._difference("vocabulary", fact, others[0])

    def _difference(self, kind: str, sentence: str, texts: Texts) -> TokenizerDifference:
        """Return a difference with both versions' tokens for one input, from just before they first part."""
        assert self.old
        assert self.new
        old, new = (_within_limit(side.split(texts)[0], side.reader) for side in (self.old, self.new))
        blocks = SequenceMatcher(None, old, new, autojunk=False).get_matching_blocks()
        start = max(0, blocks[0].size - _SHOWN // 2) if blocks[0][:2] == (0, 0) else 0
        shared_old = {a + step for a, _, size in blocks for step in range(size)}
        shared_new = {b + step for _, b, size in blocks for step in range(size)}
        return TokenizerDifference(
            kind, sentence, texts, _window(old, shared_old, start), _window(new, shared_new, start)
        )


def describe_limit(reader: TokenizerView) -> str:
    """Return how much a model reads, in words for a sentence: "the first 128 tokens"."""
    if reader.limit is None:
        return "an unknown number of tokens"
    return f"the {'last' if reader.cuts_start else 'first'} {reader.limit:,} tokens"


def _end_kept(old: Sequence[str], new: Sequence[str]) -> str | None:
    """Return "first" or "last" if the shorter list of tokens is that end of the longer, and otherwise None.

    Its token at the cut may be a special one, or a part of a word.
    """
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


def _within_limit(tokens: list[str], reader: TokenizerView) -> list[str]:
    """Return the tokens that the model is given. The special ones stay, which as a rule stand first and last."""
    if reader.limit is None or len(tokens) <= reader.limit:
        return tokens
    kept = 1 if reader.cuts_start else reader.limit - 1
    return tokens[:kept] + tokens[len(tokens) - (reader.limit - kept) :]


def _window(tokens: Sequence[str], shared: set[int], start: int) -> list[Token]:
    """Return a few tokens from `start`, marking those that are not `shared`, with dots for what is left out."""
    shown = [Token(tokens[at], at not in shared) for at in range(start, min(len(tokens), start + _SHOWN))]
    if start > 0:
        shown.insert(0, Token("...", False))
    if start + _SHOWN < len(tokens):
        shown.append(Token("...", False))
    return shown
