"""What a chat completion says, apart from the model's reasoning, and why it ended."""

import json
import re
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal

Ending = Literal["finished", "filtered", "out of tokens", "not stated", "unknown"]

_ENDINGS: dict[str, Ending] = {
    **dict.fromkeys(("stop", "eos", "eos_token", "stop_sequence", "end_turn"), "finished"),
    **dict.fromkeys(("length", "model_length", "max_tokens"), "out of tokens"),
    **dict.fromkeys(("content_filter", "refusal"), "filtered"),
    "": "not stated",
}
_TAG = "(?:seed:)?think(?:ing)?"
_REASONING_START = re.compile(rf"\s*[<\[]{_TAG}[>\]]", re.IGNORECASE)
_REASONING_END = re.compile(rf"[<\[]/{_TAG}[>\]]", re.IGNORECASE)


@dataclass(frozen=True)
class Completion:
    """A chat model's reply: its answer, whether it reasoned first, and why it stopped."""

    answer: str
    """The text after any reasoning, or the words of a refusal."""
    reasoned: bool
    finish_reason: str
    """In the server's own word; empty if it gave none."""

    @property
    def ending(self) -> Ending:
        """Why it stopped, in the same words for every server. "unknown" for a reason that is not recognised."""
        return _ENDINGS.get(self.finish_reason.lower(), "unknown")


def read_completion(response: object) -> Completion | None:
    """Return the first choice in a response's JSON, or None if that is not a chat completion."""
    match response:
        case {"choices": [dict(choice), *_]}:
            finish_reason = str(choice.get("finish_reason") or "")
            message = choice.get("message")
        case _:
            return None
    if not isinstance(message, dict):  # a server that filters or fails may send the reason alone
        bare = Completion("", False, finish_reason)
        return None if bare.ending in ("finished", "not stated") else bare
    content = message.get("content") or message.get("refusal") or []
    text, reasoned = "", bool(message.get("reasoning_content") or message.get("reasoning"))
    for part in content if isinstance(content, list) else [content]:
        match part:
            case str(words) | {"type": "text", "text": str(words)} | {"type": "refusal", "refusal": str(words)}:
                text += words
            case {"type": "thinking" | "reasoning"}:
                reasoned = True
            case _:
                return None
    # Many chat templates put the opening tag in the prompt, so only the closing one comes back.
    *thoughts, answer = _REASONING_END.split(text)
    if _REASONING_START.match(answer):
        return Completion("", True, finish_reason)
    return Completion(answer, reasoned or bool(thoughts), finish_reason)


def is_filtered_prompt(status: int, body: bytes) -> bool:
    """Tell whether a response is Azure's error for a prompt that its content filter stopped."""
    if status != 400:
        return False
    with suppress(ValueError):
        match json.loads(body):
            case {"error": {"code": "content_filter"}}:
                return True
    return False
