"""What users write in YAML: the policy in alteron.yaml and the pipeline's inputs in params.yaml."""
