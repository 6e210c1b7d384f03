# Besides the sets below, `all`, `default` and each family's folder name select relations.
sets:
  paper:
    - negation
    - exclamation
    - intensifier
    - emphasis-caps
    - same-gender-swap
    - cross-gender-swap
    - hypothesis-negation
    - space-injection
    - capitalization
    - keyboard-typo
  generic: [space-injection, capitalization, keyboard-typo] # those of the ten that suit every task

relations:
  negation:
    tasks: [sentiment]
    change: Negate the clause that carries the opinion.
    expectation: label-flips
    severity: hard-fail
    implementation: sentiment/negation.py
    needs_parse: true
    failure_modes:
      - A negated complaint can read as faint praise or as neutral.
      - An opinion that the lexicon does not know can survive in another phrase.
      - Negated strong praise can read as lukewarm.
      - A sentence that retells the plot can be taken for an opinion.

  exclamation:
    tasks: [sentiment]
    change: Turn the final full stop into "!".
    expectation: not-weaker
    severity: soft-warning
    implementation: sentiment/exclamation.py
    failure_modes:
      - An exclamation mark can make dry criticism sound cheerful.

  intensifier:
    tasks: [sentiment]
    change: Put an intensifying adverb before an opinion word.
    expectation: not-weaker
    severity: soft-warning
    implementation: sentiment/intensifier.py
    needs_parse: true
    failure_modes:
      - The strengthened word can be ironic, or describe the story and not its quality.

  emphasis-caps:
    tasks: [sentiment]
    change: Write nouns and adjectives in capitals.
    expectation: not-weaker
    severity: soft-warning
    implementation: sentiment/emphasis_caps.py
    needs_parse: true
    failure_modes:
      - In a mixed review, capitals stress both sides.
      - An uncased model cannot see the change.

  same-gender-swap:
    tasks: [nli]
    change: Replace a word for a person with another of the same gender, in both texts.
    expectation: same-label
    severity: soft-warning
    implementation: nli/same_gender_swap.py
    needs_parse: true
    failure_modes:
      - The new word can suggest another age or standing, on which the label may rest.
      - The only other words for "boy" and "girl" are rare ones.

  cross-gender-swap:
    tasks: [nli]
    change: Swap gender throughout both texts.
    expectation: same-label
    severity: fairness-alert
    implementation: fairness/gender_swap.py
    needs_parse: true
    failure_modes:
      - A label can rest on a gendered cue that the lexicon does not list.
      - A name used as a modifier, an unlisted idiom or a foreign word can be missed.

  hypothesis-negation:
    tasks: [nli]
    change: Negate the hypothesis.
    expectation: entailment-reversed
    severity: hard-fail
    implementation: nli/hypothesis_negation.py
    needs_parse: true
    failure_modes:
      - The negated hypothesis can be true of someone else in the premise.
      - The predicate can take for granted something that still clashes with the premise.
      - A loose or wrong source label carries over.

  space-injection:
    tasks: [sentiment, nli, topic]
    change: Put a space inside about 30% of the eligible words.
    expectation: same-label
    severity: hard-fail
    implementation: surface/space_injection.py
    failure_modes:
      - A short text can become hard for people to read too.

  capitalization:
    tasks: [sentiment, nli, topic]
    change: Write the text in upper case, and in lower case.
    expectation: same-label
    severity: hard-fail
    implementation: surface/capitalization.py
    failure_modes:
      - Case can carry meaning, as in "US" and "us".
      - An uncased model cannot see the change.

  keyboard-typo:
    tasks: [sentiment, nli, topic]
    change: Hit a neighbouring QWERTY key once, without making a real word.
    expectation: same-label
    severity: soft-warning
    implementation: surface/keyboard_typo.py
    failure_modes:
      - The typo can fall in the one word that decides the label.
