"""Inputs that show a fault to be real. A model wrote and labelled them; none comes from the evaluation data."""

from collections.abc import Callable

from predictors import Input

Probe = tuple[Input, str]


def labelled(label: str, texts: str, template: str = "{}") -> list[Probe]:
    """Return a probe for each of the texts between vertical bars, set into the template."""
    return [(template.format(text), label) for text in texts.split("|")]


def opinions(template: str, positive: str, negative: str) -> list[Probe]:
    """Return probes of both sentiments, set into one template."""
    return labelled("positive", positive, template) + labelled("negative", negative, template)


def rewritten(probes: list[Probe], edit: Callable[[str], str]) -> list[Probe]:
    """Return the probes with their texts edited in a way that keeps the label."""
    return [(edit(text), label) for text, label in probes]


def pairs(label: str, *texts: str) -> list[Probe]:
    """Return a probe for each premise and hypothesis, given with a vertical bar between them."""
    return [(dict(zip(("premise", "hypothesis"), text.split("|"), strict=True)), label) for text in texts]


PRAISE = labelled(
    "positive",
    "The acting is wonderful.|I enjoyed the story and the music.|A warm and funny film.|It is worth seeing.|"
    "The cast does a good job.|This one is beautiful.|I liked it a lot.|A solid thriller with a fine ending.",
)
COMPLAINTS = labelled(
    "negative",
    "The acting is terrible.|I was bored by the story and the music.|A dull and silly film.|It is a waste of time.|"
    "The cast does a poor job.|This one is a mess.|The jokes fall flat.|A weak thriller with a stupid ending.",
)
REVIEWS = PRAISE + COMPLAINTS
NEWS = [
    *labelled("Sports", "The coach praised his team after the playoff win|Late goal sends United into the cup final"),
    *labelled("World", "Rebels and government troops agree to a ceasefire|Prime minister calls an early election"),
    *labelled("Business", "Retail sales and profits rose in the third quarter|Oil prices push stocks lower"),
    *labelled("Sci/Tech", "New software protects computers from viruses|Scientists find water on a distant planet"),
]
