"""`alteron init`: setting a pipeline up in the working directory.

Data and two models go in, and a DVC project with a GitHub Actions workflow comes out. Read `project.py` first. The
other files add to a `Plan`, which is written only once no conflict has been found.
"""
