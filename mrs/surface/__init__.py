"""Relations that suit every task: they change how a text is written and leave what it says."""
