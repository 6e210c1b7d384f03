"""Print, as cases for pr_cases.py, the last commits of some projects' main lines that change the product's Python.

    python benchmarks/pr_commits.py CLONES COUNT OWNER/NAME...

None is passed over for any other reason. A merge counts as one commit.
"""

import json
import sys
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from alteron.pr.change.git import git
from alteron.pr.change.roles import TEST_FILE, is_example


def is_product(path: str) -> bool:
    """Tell whether a file's path is that of Python which is no test, example or set-up script."""
    is_test = TEST_FILE.fullmatch(path) or {"tests", "test", "testing", "conftest.py"} & set(path.split("/"))
    return path.endswith(".py") and not (is_test or is_example(path))


def cases(clone: Path, repo: str) -> Iterator[dict[str, str]]:
    """Yield a case for each such commit, the newest first."""
    for line in git(clone, "log", "--first-parent", "--format=%H %P").splitlines()[:-1]:
        head, base, *_ = line.split()
        if any(map(is_product, git(clone, "diff-tree", "-r", "--name-only", base, head).splitlines())):
            yield {"id": f"{repo.partition('/')[2]}-{head[:8]}", "repo": repo, "base": base, "head": head}


if __name__ == "__main__":
    if len(sys.argv) < 4:
        sys.exit(__doc__)
    for name in sys.argv[3:]:
        for case in islice(cases(Path(sys.argv[1], name.replace("/", "+")), name), int(sys.argv[2])):
            print(json.dumps(case))
