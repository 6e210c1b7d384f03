"""What a log shows of a long step."""

from itertools import count

from alteron import console


def test_a_log_gets_a_line_every_ten_seconds_with_the_time_left_by_size(monkeypatch, capsys):
    monkeypatch.setattr(console, "monotonic", count(step=5).__next__)
    sizes = [5, 5, 40, 10, 20, 20]
    assert list(console.track(sizes, "Running", 100, lambda size: size)) == sizes
    assert capsys.readouterr() == ("", "Running: 10%, about 90 s left.\nRunning: 60%, about 13 s left.\n")


def test_check_names_the_version_that_is_running_on_standard_error(check, monkeypatch):
    monkeypatch.setattr(console, "monotonic", count().__next__)
    result = check(code=0)
    assert "Running new on " in result.err
    assert " left." not in result.out
