"""Whether two runs can be of one model."""

import pytest

from alteron.snapshot.agreement import find_differing
from alteron.task.output import Output


@pytest.mark.parametrize(("size", "changed", "found"), [(40, 3, 0), (40, 4, 4), (400, 35, 0), (400, 37, 37)])
def test_a_noisy_model_may_change_twice_its_noise_and_a_twentieth_however_few_the_answers(size, changed, found):
    answers = [(Output("a", None), Output("b" if at < changed else "a", None)) for at in range(size)]
    assert len(find_differing(answers, noise=0.02)) == found
