# Where pip gets Alteron: git+https://HOST/PATH@COMMIT, or the URL of a wheel.
ALTERON_SOURCE: __SOURCE__
# What the models need, of hf, onnx, sklearn and openai, with commas between. Other packages go in requirements.txt.
ALTERON_EXTRAS: __EXTRAS__
ALTERON_PROFILE: __PROFILE__
# The gate is skipped unless one of these files or folders changed. One a line, from the repository's root, without
# wildcards. With none, it always runs.
ALTERON_PATHS: __PATHS__
