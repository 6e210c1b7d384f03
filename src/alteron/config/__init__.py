"""What users write in YAML: the policy in alteron.yaml and the pipeline's inputs in params.yaml.

A file or a command's flags go in. A frozen, validated object comes out, or an error that names the file and the key.
Read `policy.py` first, then `params.py`. `schema.py` has the reading and the types that both share.
"""
