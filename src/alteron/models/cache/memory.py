"""What a model has answered already, in this run or in an earlier one."""

from collections.abc import Hashable, Mapping, Sequence
from time import monotonic

from alteron.models.backends.tokens import digest
from alteron.models.cache.store import Cache, ProbeNote
from alteron.models.provenance import Stability
from alteron.models.reads import FileStates, file_state, files_read
from alteron.models.spec import ModelSpec
from alteron.models.worker.protocol import Access
from alteron.storage.hashing import hash_value
from alteron.task.inputs import Texts
from alteron.task.output import Output

# A run that is killed loses what is unsaved: at most this share of its work, or about this many seconds of it.
_UNSAVED_SHARE, _UNSAVED_SECONDS = 0.01, 2


class Memory:
    """One model's answers so far: by token sequence for this run, and by input in the cache on disk.

    Labels are held as the model spells them, so that they serve any corpus.
    """

    def __init__(self, key: str | None, spec: ModelSpec, accesses: Mapping[str, Access]) -> None:
        """Without a key, nothing outlasts the run. `accesses` grows as the model's process touches files."""
        self.by_tokens: dict[Hashable, Output] = {}
        self.reads: FileStates = {}
        """The files that the cached answers rest on."""
        self._spec, self._accesses = spec, accesses
        self._followed: Mapping[str, Access] | None = None
        self._model_key = key or ""
        self._key = ""  # the model's key together with `reads`, under which its answers are stored
        self._n_fresh = 0
        self._cache = Cache() if key else None
        self._unsaved: dict[bytes, Output] = {}
        self._saved_at = monotonic()
        self._follow_reads()

    def recall(self, inputs: Sequence[Texts]) -> dict[Texts, Output]:
        """Return the cached answers of those inputs that have one, and add them to `by_tokens`."""
        if not self._cache:
            return {}
        keys = list(map(digest, inputs))
        stored = self._cache.get(self._key, keys)
        self.by_tokens |= {answer.tokens: answer for answer in stored.values() if answer.tokens is not None}
        return {texts: stored[key] for texts, key in zip(inputs, keys, strict=True) if key in stored}

    def keep(self, texts: Texts, answer: Output) -> None:
        """Remember a fresh answer. It is written to the cache once 1% of the answers, or 2 seconds' worth, wait."""
        self._n_fresh += 1
        if answer.tokens is not None:
            self.by_tokens[answer.tokens] = answer
        if self._cache:
            self._unsaved[digest(texts)] = answer
            if len(self._unsaved) >= _UNSAVED_SHARE * self._n_fresh or monotonic() > self._saved_at + _UNSAVED_SECONDS:
                self.save()

    def save(self) -> None:
        """Write the waiting answers to the cache, under a key that covers every file that the model has read."""
        unsaved, self._unsaved, self._saved_at = self._unsaved, {}, monotonic()
        self._follow_reads()
        if self._cache:
            self._cache.put(self._key, unsaved)

    def recall_stability(self, sample: Sequence[Texts]) -> Stability | None:
        """Return the stability that an earlier probe found on this very sample, or None if none is noted."""
        note = self._notes().get(digest(sample))
        return note.stability if note else None

    def recall_batch_sizes(self) -> set[int | None]:
        """Return the batch sizes with which the cached answers were made: as a rule one, or none for a new model."""
        return {note.batch_size for note in self._notes().values()}

    def keep_note(self, sample: Sequence[Texts], note: ProbeNote) -> None:
        """Store what a probe found on a sample, for later runs. Without a cache, do nothing."""
        self._follow_reads()
        if self._cache:
            self._cache.put_note(self._key, digest(sample), note)

    def forget(self) -> None:
        """Drop the model's answers and notes, here and in the cache, and write no more to the cache."""
        if self._cache:
            self._cache.forget(self._key)
        self._cache, self.by_tokens = None, {}

    def _notes(self) -> dict[bytes, ProbeNote]:
        return self._cache.notes(self._key) if self._cache else {}

    def _follow_reads(self) -> None:
        """Make the key cover every file that this model has read, in this run or in an earlier one."""
        if not self._cache or self._accesses == self._followed:
            return
        self._followed, observed = dict(self._accesses), files_read(self._spec, self._accesses)
        if any(self.reads.get(path, state) != state for path, state in observed.items()):
            self._cache = None  # a file changed during this run, so no key is true of all its answers
            return
        earlier = self._cache.paths_read(self._model_key, observed)
        self.reads = {path: file_state(path) for path in earlier - observed.keys()} | self.reads | observed
        key = hash_value([self._model_key, self.reads])
        if self._key and key != self._key:  # the answers so far did not need the new files, so they still hold
            self._cache.rename(self._key, key)
        self._key = key
