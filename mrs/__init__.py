"""The built-in metamorphic relations. Each takes an `Example`, and returns edits or a reason to skip it.

Read registry.yaml first: it lists them. Each family has a folder, and the files beside this one serve several families.
Long word lists are data files, in the words/ folder beside the module that reads them.
"""
