from alteron.corpus import Edit, Skip


def transform(example, rng):
    if "film" not in example.text:
        return Skip("not about a film")
    return [Edit(start=0, end=0, replacement=rng.choice(["Thanks. ", "Thank you. "]))]
