"""The layouts of the field's own tools, each turned into a plain table with a text and a label in each row.

`prodigy.py`, `label_studio.py` and `nested.py` take a table that some format's reader gave. The others read files of
their own. `advice.py` names the layouts that need a step from the user.
"""
