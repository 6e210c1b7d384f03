"""Put the gate's report in one comment on the pull or merge request. A failure is logged, and fails nothing."""

import json
import os
import re
from itertools import count
from pathlib import Path
from typing import Any
from urllib.request import Request, urlopen

env = os.environ


def call(path: str, method: str = "GET", body: str | None = None) -> Any:
    """Return the API's answer to a request, which may carry a comment's text."""
    data = json.dumps({"body": body}).encode() if body else None
    request = Request(env["API"] + path, data, {"Content-Type": "application/json"}, method=method)
    request.add_unredirected_header("Authorization", f"Bearer {env['TOKEN']}")
    with urlopen(request, timeout=30) as answer:
        return json.load(answer)


def find(comments: str, author: str, marker: str) -> int | None:
    """Return the id of the author's comment that starts with the marker, or None."""
    pages = (call(f"{comments}?per_page=100&page={number}") for number in count(1))
    while page := next(pages):
        for each in page:
            user = each.get("user") or each.get("author") or {}
            if user.get("login", user.get("username")) == author and each["body"].startswith(marker):
                return int(each["id"])
    return None


def comment() -> str:
    """Write or update the comment, and return a line for the log."""
    if not env["TOKEN"]:
        return "No comment: ALTERON_COMMENT_TOKEN is not set here, as in a fork."
    project, number, reports = env["PROJECT"], env["NUMBER"], Path(env["REPORTS"])
    if env["HOST"] == "github":
        author, head = "github-actions[bot]", call(f"/repos/{project}/pulls/{number}")["head"]["sha"]
        comments = f"/repos/{project}/issues/{number}/comments"
        edit, one_comment = "PATCH", f"/repos/{project}/issues/comments"
    else:
        author, head = call("/user")["username"], call(f"/projects/{project}/merge_requests/{number}")["sha"]
        comments = f"/projects/{project}/merge_requests/{number}/notes"
        edit, one_comment = "PUT", comments
    if head != env["COMMIT"]:
        return "No comment: a newer commit has been pushed."

    marker = f"<!-- alteron: {env['NAME']} -->"
    earlier = find(comments, author, marker)
    if not (reports / "outcome").exists():
        text = "No verdict: the gate did not finish."
    elif (reports / "outcome").read_text().strip() != "skipped":
        text = (reports / "report.md").read_text("utf-8")
    elif earlier:
        text = "Skipped: nothing that concerns this classifier has changed."
    else:
        return "No comment: the gate was skipped."
    text = re.sub(r"(?m)^( *)/", r"\1&#47;", text)  # GitLab runs such a line as a command
    body = f"{marker}\n{text}\n\n`{env['NAME']}` at {head}, in [this run]({env['RUN']})."
    if earlier:
        call(f"{one_comment}/{earlier}", edit, body)
        return "Updated the comment."
    call(comments, "POST", body)
    return "Wrote the comment."


if __name__ == "__main__":
    try:
        print(comment())
    except (OSError, ValueError) as error:
        hint = " The token may not write here, as for a fork." if getattr(error, "code", 0) in (401, 403) else ""
        print(f"No comment: {error}.{hint}")
