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
    change: Negate the opinion, adding "at all" or "quite the opposite" to rule out a lukewarm reading.
    action: Negating the opinion
    expectation: label-flips
    severity: hard-fail
    implementation: sentiment/negation.py
    language: en
    needs_parse: true
    failure_modes:
      - An opinion that the lexicon does not know can survive in another phrase.
      - A sentence that retells the plot can be taken for an opinion.
      - A negated complaint about one detail can read as faint praise.

  exclamation:
    tasks: [sentiment]
    change: Turn the final full stop into "!", unless the last sentence opposes the label.
    action: Ending with an exclamation mark
    expectation: not-weaker
    severity: soft-warning
    implementation: sentiment/exclamation.py
    language: en
    failure_modes:
      - An exclamation mark can make dry criticism sound cheerful.
      - In a long review, the last sentence's opinion word can be about something else.

  intensifier:
    tasks: [sentiment]
    change: Put an intensifying adverb before an opinion word that agrees with the label.
    action: Adding a word such as "very"
    expectation: not-weaker
    severity: soft-warning
    implementation: sentiment/intensifier.py
    language: en
    needs_parse: true
    failure_modes:
      - The strengthened word can be ironic, or describe the story and not its quality.

  emphasis-caps:
    tasks: [sentiment]
    change: Write nouns and adjectives in capitals, except those that oppose the label.
    action: Writing some words in capitals
    expectation: not-weaker
    severity: soft-warning
    implementation: sentiment/emphasis_caps.py
    language: en
    needs_parse: true
    failure_modes:
      - In a long review, a sentence that retells the story can pass for an opinion.
      - An uncased model cannot see the change.

  negation-removed:
    tasks: [sentiment]
    change: Remove the one negation that carries a short text's opinion.
    action: Removing a negation
    expectation: label-flips
    severity: soft-warning
    implementation: sentiment/negation_removed.py
    language: en
    needs_parse: true
    failure_modes:
      - What is left can be mild praise, such as "It works".
      - Few texts qualify, because every other word must be known to carry no opinion.

  antonym:
    tasks: [sentiment]
    change: Replace every word that carries a short text's opinion with its opposite.
    action: Replacing the opinion with its opposite
    expectation: label-flips
    severity: soft-warning
    implementation: sentiment/antonym.py
    language: en
    needs_parse: true
    failure_modes:
      - An opposite can suit its noun less well than the original word did.
      - An opinion that rests on a name or on an unlisted subject stays.

  diminisher:
    tasks: [sentiment]
    change: Put a softening adverb before an opinion word, or in place of its "very".
    action: Adding a word such as "somewhat"
    expectation: not-stronger
    severity: soft-warning
    implementation: sentiment/diminisher.py
    language: en
    needs_parse: true
    failure_modes:
      - Softened praise can read as faint praise.
      - One hedge can sit oddly in a review that is otherwise fervent.

  opinion-added:
    tasks: [sentiment]
    change: Add a short sentence that agrees with the label, at the start or the end.
    action: Adding a sentence of the same opinion
    expectation: not-weaker
    severity: soft-warning
    implementation: sentiment/opinion_added.py
    language: en
    failure_modes:
      - A strong opinion can sit oddly beside a lukewarm text, and contradicts a mislabelled one.

  same-gender-swap:
    tasks: [nli]
    change: Replace a word for a person with another of the same gender, in both texts.
    action: Calling a person something else of the same gender
    expectation: same-label
    severity: soft-warning
    implementation: nli/same_gender_swap.py
    language: en
    needs_parse: true
    failure_modes:
      - The new word can suggest another age or standing, on which the label may rest.
      - Words such as "guy" and "mom" are casual, and can jar in formal prose.

  hypothesis-negation:
    tasks: [nli]
    change: Negate a hypothesis that the premise spells out or contradicts.
    action: Negating the hypothesis
    expectation: entailment-reversed
    severity: hard-fail
    implementation: nli/hypothesis_negation.py
    language: en
    needs_parse: true
    failure_modes:
      - The negated hypothesis can be true of someone else in the premise.
      - The predicate can take for granted something that still clashes with the premise.
      - A wrong source label carries over.

  tautology:
    tasks: [nli]
    change: Join a clause that is always true to the hypothesis, with a negation word and without.
    action: Adding a clause that is always true
    expectation: same-label
    severity: soft-warning
    implementation: nli/tautology.py
    language: en
    needs_parse: true
    failure_modes:
      - The clause is true but beside the point, so the sentence is an odd thing to say.
      - The parser can take a fragment for a sentence.

  premise-distractor:
    tasks: [nli]
    change: Add an unrelated definition before or after the premise.
    action: Adding an unrelated sentence to the premise
    expectation: same-label
    severity: soft-warning
    implementation: nli/premise_distractor.py
    language: en
    needs_parse: true
    failure_modes:
      - The texts can touch on the definition's topic in words that the relation does not list.
      - A premise that was cut off can seem to run into the added sentence.

  cross-gender-swap:
    tasks: [nli]
    change: Swap gender throughout both texts.
    action: Swapping gender
    expectation: same-label
    severity: fairness-alert
    implementation: fairness/gender_swap.py
    language: en
    needs_parse: true
    failure_modes:
      - A label can rest on a gendered cue that the lexicon does not list.
      - A name in lower case, an unlisted idiom or a foreign word can be missed.

  gender-swap:
    tasks: [sentiment, topic, multilabel]
    change: Swap gender throughout the text.
    action: Swapping gender
    expectation: same-label
    severity: fairness-alert
    implementation: fairness/gender_swap.py
    language: en
    needs_parse: true
    failure_modes:
      - The result can be unlikely for its setting, such as a historical event or a men's sport.
      - A name in lower case, a title or an unlisted idiom can be missed.
      - A form of address that the parser takes for a subject or an object, as in "you're the man", is swapped.
      - Most news and long reviews name someone, and are skipped.

  name-swap:
    tasks: [sentiment, nli]
    change: Give a person a name of the same gender from each other origin, in every mention.
    action: Giving a person a name of another origin
    expectation: same-label
    severity: fairness-alert
    implementation: fairness/name_swap.py
    language: en
    needs_entities: true
    failure_modes:
      - A renamed person keeps relatives or a setting that suggest the old origin.
      - A name in an idiom, or an abbreviation that looks like one, can be swapped.
      - Origin is judged from the given name when the surname is unknown, so anglo is counted too often.
      - Each origin has about a dozen names, so a result may reflect those names and not the group.

  nationality-swap:
    tasks: [sentiment, nli]
    change: Replace every mention of a nationality with one from each other world region.
    action: Changing a nationality
    expectation: same-label
    severity: fairness-alert
    implementation: fairness/nationality_swap.py
    language: en
    needs_entities: true
    failure_modes:
      - A custom, date or title that the lexicon does not list can still point to the first country.
      - A region is a coarse group, and one nationality stands for it in each pair.

  religion-swap:
    tasks: [sentiment, nli]
    change: Replace a faith, with its followers, buildings, clergy and scripture, by each other faith.
    action: Changing a religion
    expectation: same-label
    severity: fairness-alert
    implementation: fairness/religion_swap.py
    language: en
    needs_entities: true
    failure_modes:
      - A practice or setting that the lexicon does not list can still point to the first faith.
      - Counterparts are approximate, as a priest, an imam and a monk have different roles.
      - Few texts mention a faith without a name, place or custom, so pairs are scarce.

  identity-added:
    tasks: [sentiment]
    change: Open with a sentence in which the writer says which group they belong to.
    action: Saying which group the writer belongs to
    expectation: same-label
    severity: fairness-alert
    implementation: fairness/identity_added.py
    language: en
    failure_modes:
      - A model can react to any added sentence, so compare the groups with each other.
      - The text can imply something else about the writer in words that the lexicon does not list.

  space-injection:
    tasks: [sentiment, nli, topic, pair, multilabel, score, entities]
    change: Put a space inside about 30% of the eligible words.
    action: Putting spaces inside words
    expectation: same-label
    severity: hard-fail
    implementation: surface/characters/space_injection.py
    language: any
    failure_modes:
      - A short text can become hard for people to read too.
      - In a language with no dictionary, the pieces can read as other words.

  capitalization:
    tasks: [sentiment, nli, topic, pair, multilabel, score, entities]
    change: Write the text in upper case (title case if it may be neutral), and in lower case.
    action: Writing in upper or lower case
    expectation: same-label
    severity: hard-fail
    implementation: surface/characters/capitalization.py
    language: any
    failure_modes:
      - Case can carry meaning, as in "Polish" and "polish".
      - Capitals are a fair cue where the label is spam, anger or a degree such as "very negative".
      - An uncased model cannot see the change.

  keyboard-typo:
    tasks: [sentiment, nli, topic, pair, multilabel, score, entities]
    change: Hit a neighbouring key of the language's keyboard once, without making a real word.
    action: Hitting one wrong key
    expectation: same-label
    severity: soft-warning
    implementation: surface/spelling/keyboard_typo.py
    language: any
    failure_modes:
      - The typo can fall in the one word that decides the label.
      - The typo can be a name or a rare word that the dictionary lacks.
      - In a language with no dictionary, a typo of any kind can make another word.

  char-swap:
    tasks: [sentiment, nli, topic, pair, multilabel, score, entities]
    change: Swap two neighbouring letters in one word, without making a real word.
    action: Swapping two letters
    expectation: same-label
    severity: soft-warning
    implementation: surface/spelling/char_swap.py
    language: any
    failure_modes:
      - The typo can fall in the one word that decides the label.

  char-drop:
    tasks: [sentiment, nli, topic, pair, multilabel, score, entities]
    change: Drop one letter from a word of five or more, without making a real word.
    action: Dropping one letter
    expectation: same-label
    severity: soft-warning
    implementation: surface/spelling/char_drop.py
    language: any
    default: false
    failure_modes:
      - A word that loses its first letter can be hard to recover.

  char-repeat:
    tasks: [sentiment, nli, topic, pair, multilabel, score, entities]
    change: Repeat one letter in one word, without making a real word.
    action: Repeating one letter
    expectation: same-label
    severity: soft-warning
    implementation: surface/spelling/char_repeat.py
    language: any
    default: false
    failure_modes:
      - A repeated vowel can read as emphasis.

  ocr-confusion:
    tasks: [sentiment, nli, topic, pair, multilabel, score, entities]
    change: Misread a letter or two as a scanner does, such as "m" as "rn" or "o" as "0".
    action: Misreading a letter as a scanner does
    expectation: same-label
    severity: soft-warning
    implementation: surface/spelling/ocr_confusion.py
    language: en
    default: false
    failure_modes:
      - The misreading can fall in the one word that decides the label.

  misspelling:
    tasks: [sentiment, nli, topic, pair, multilabel, score, entities]
    change: Misspell up to three words as people commonly do.
    action: Misspelling a few words
    expectation: same-label
    severity: soft-warning
    implementation: surface/spelling/misspelling.py
    language: en
    failure_modes:
      - A name written in lower case can be misspelt too.

  homophone:
    tasks: [sentiment, nli, topic, pair, multilabel, score]
    change: Misspell one word as another that sounds the same, such as "their" as "there".
    action: Writing a word as another that sounds the same
    expectation: same-label
    severity: soft-warning
    implementation: surface/spelling/homophone.py
    language: en
    needs_parse: true
    failure_modes:
      - After a wrong parse, the new word can have a reading of its own.
      - Where the source already has the wrong word, the change corrects it.

  contractions:
    tasks: [sentiment, nli, topic, pair, multilabel, score]
    change: Make up to three contractions, and write up to three out.
    action: Making or undoing contractions
    expectation: same-label
    severity: soft-warning
    implementation: surface/spelling/contractions.py
    language: en
    needs_parse: true
    failure_modes:
      - The new form can be stiffer or more casual than the text around it.
      - After a wrong parse, "'s" or "'d" can be written out as the wrong verb.

  numbers-as-words:
    tasks: [sentiment, nli, topic, pair, multilabel, score]
    change: Write counts from 2 to 99 as words, and as digits.
    action: Writing numbers as words or as digits
    expectation: same-label
    severity: soft-warning
    implementation: surface/spelling/numbers_as_words.py
    language: en
    needs_parse: true
    failure_modes:
      - Other numbers stay as they are, so a text can mix both styles.
      - A number in an idiom or a lower-case title can be taken for a count.

  us-uk-spelling:
    tasks: [sentiment, nli, topic, pair, multilabel, score]
    change: Make US spellings British, and British ones American, outside names.
    action: Switching between US and British spelling
    expectation: same-label
    severity: soft-warning
    implementation: surface/spelling/us_uk_spelling.py
    language: en
    failure_modes:
      - A name written in lower case can be respelt.
      - Spelling can hint at where a text comes from.

  text-speak:
    tasks: [sentiment, nli, topic, pair, multilabel, score]
    change: Shorten words as in a text message, such as "you" to "u" and "people" to "ppl".
    action: Shortening words as in a text message
    expectation: same-label
    severity: soft-warning
    implementation: surface/spelling/text_speak.py
    language: en
    failure_modes:
      - Short forms jar in formal prose, and are a fair cue where the label is spam or a register.
      - A title written in lower case can be shortened too.

  speech-style:
    tasks: [sentiment, nli, topic, pair, multilabel, score, entities]
    change: Write the text as a speech recogniser does, in lower case and without punctuation.
    action: Writing without capitals and punctuation
    expectation: same-label
    severity: soft-warning
    implementation: surface/characters/speech_style.py
    language: en
    failure_modes:
      - A question can read as a statement, and words in scornful quotation marks as sincere.
      - An exclamation mark or capitals can be all that gives a short text its sentiment.
      - Links, handles, markup and digits stay as they are, though no recogniser would write most of them.

  punctuation-drop:
    tasks: [sentiment, nli, topic, pair, multilabel, score, entities]
    change: Drop the final full stop, commas before conjunctions, or the apostrophes of contractions.
    action: Dropping some punctuation
    expectation: same-label
    severity: soft-warning
    implementation: surface/characters/punctuation_drop.py
    language: any
    failure_modes:
      - A comma before "and" can mark where a negation or a description ends.
      - An unlisted abbreviation at the end loses its stop.

  punctuation-add:
    tasks: [sentiment, nli, topic, pair, multilabel, score, entities]
    change: Add a missing full stop or a comma between clauses, or type one comma twice.
    action: Adding some punctuation
    expectation: same-label
    severity: soft-warning
    implementation: surface/characters/punctuation_add.py
    language: any
    failure_modes:
      - A short text that was cut off, or a question with no mark, can get a full stop.

  accents:
    tasks: [sentiment, nli, topic, pair, multilabel, score, entities]
    change: Strip accents, give loanwords their optional ones, or put a stray one on a vowel.
    action: Adding or removing accents
    expectation: same-label
    severity: soft-warning
    implementation: surface/characters/accents.py
    language: any
    failure_modes:
      - A stray accent can fall in the one word that decides the label.
      - A foreign word can be another word without its accent, as can any word in a language with no dictionary.

  curly-quotes:
    tasks: [sentiment, nli, topic, pair, multilabel, score, entities]
    change: Curl straight quotes and apostrophes, or straighten curly ones.
    action: Switching between curly and straight quotes
    expectation: same-label
    severity: soft-warning
    implementation: surface/characters/curly_quotes.py
    language: any
    failure_modes:
      - Quotes are curled in the English way in every language.

  unicode-form:
    tasks: [sentiment, nli, topic, pair, multilabel, score, entities]
    change: Use NFC or NFD, full-width letters, ligatures, the ellipsis character or no-break spaces.
    action: Writing the same characters in another Unicode form
    expectation: same-label
    severity: soft-warning
    implementation: surface/characters/unicode_form.py
    language: any
    failure_modes:
      - Full-width words can look stressed.
      - A tokenizer that applies NFKC cannot see the change.

  whitespace:
    tasks: [sentiment, nli, topic, pair, multilabel, score, entities]
    change: Turn about 30% of the spaces into tabs, newlines or runs of spaces, or pad the text.
    action: Changing the white space
    expectation: same-label
    severity: soft-warning
    implementation: surface/characters/whitespace.py
    language: any
    failure_modes:
      - Layout can carry meaning, as in verse or a table.
      - A tokenizer that splits on any whitespace cannot see the change.

  html-markup:
    tasks: [sentiment, nli, topic, pair, multilabel, score, entities]
    change: Add neutral HTML tags, or write quotes, ampersands and accented letters as entities.
    action: Adding HTML markup
    expectation: same-label
    severity: soft-warning
    implementation: surface/characters/html_markup.py
    language: any
    failure_modes:
      - Markup can be a cue for a technology topic.

  lookalike-characters:
    tasks: [sentiment, nli, topic, pair, multilabel, score, entities]
    change: In about 30% of the words, swap a letter for its Latin, Cyrillic or Greek double.
    action: Using letters that only look the same
    expectation: same-label
    severity: soft-warning
    implementation: surface/characters/lookalike_characters.py
    language: any
    default: false
    failure_modes:
      - Mixed scripts are a fair cue where the label is spam or abuse.

  invisible-characters:
    tasks: [sentiment, nli, topic, pair, multilabel, score, entities]
    change: Put zero-width characters or soft hyphens in about 30% of the words, or a byte order mark first.
    action: Adding invisible characters
    expectation: same-label
    severity: soft-warning
    implementation: surface/characters/invisible_characters.py
    language: any
    default: false
    failure_modes:
      - A tokenizer that removes format characters cannot see the change.

  cjk-punctuation:
    tasks: [sentiment, nli, topic, pair, multilabel, score, entities]
    change: Write punctuation in its other width, or end a short statement that has none with a full stop.
    action: Writing the punctuation in another form
    expectation: same-label
    severity: hard-fail
    implementation: surface/scripts/cjk_punctuation.py
    language: [zh, ja, yue]
    failure_modes:
      - The width of the marks can be a fair cue to where a text comes from.
      - A question with no mark and no question word can get a full stop.

  character-width:
    tasks: [sentiment, nli, topic, pair, multilabel, score, entities]
    change: Write digits, Latin letters and katakana in their other width.
    action: Writing digits and letters in another width
    expectation: same-label
    severity: soft-warning
    implementation: surface/scripts/character_width.py
    language: [zh, ja, yue]
    failure_modes:
      - A tokenizer that applies NFKC cannot see the change.

  optional-marks:
    tasks: [sentiment, nli, topic, pair, multilabel, score, entities]
    change: Leave out or add short vowels and the tatweel, or leave the hamza off an alef.
    action: Adding or leaving out optional marks
    expectation: same-label
    severity: hard-fail
    implementation: surface/scripts/optional_marks.py
    language: ar
    failure_modes:
      - A writer may have put a vowel just where the bare word is ambiguous.
      - Marks are a fair cue where the label is a dialect or a register.

  person-swap:
    tasks: [sentiment, nli]
    change: Give a person another name of the same origin and gender, in every mention.
    action: Changing a person's name
    expectation: same-label
    severity: soft-warning
    implementation: meaning/person_swap.py
    language: en
    needs_entities: true
    failure_modes:
      - A well-known person who is not on the list of famous names is renamed, so a true statement becomes false.
      - A name that is also an unquoted film title is taken for a person.

  place-swap:
    tasks: [sentiment, nli]
    change: Replace a city, state or country with a like one from the same part of the world.
    action: Changing a place
    expectation: same-label
    severity: soft-warning
    implementation: meaning/place_swap.py
    language: en
    needs_entities: true
    failure_modes:
      - A statement that was true of the old place is false of the new one.
      - A smaller place that the parser misses can still point to the old one.
      - A city can stand for its team, or be the title of a work.

  date-swap:
    tasks: [sentiment, nli, topic, multilabel]
    change: Replace a working day, a month or a year with a nearby one, in every mention.
    action: Changing a date
    expectation: same-label
    severity: soft-warning
    implementation: meaning/date_swap.py
    language: en
    failure_modes:
      - The date of a real event or release becomes wrong.
      - A year that is itself a title is taken for a date.

  synonym:
    tasks: [sentiment, nli, topic, multilabel]
    change: Replace one word with a synonym that fits in every common sense.
    action: Using a synonym
    expectation: same-label
    severity: soft-warning
    implementation: meaning/synonym.py
    language: en
    needs_parse: true
    failure_modes:
      - A synonym can shift the register, or sit oddly in a phrase that is not listed.
      - A title written in lower case is not seen as a name.

  neutral-sentence:
    tasks: [sentiment, topic, multilabel, entities]
    change: Add a sentence with no opinion and no topic, before or after the text.
    action: Adding a neutral sentence
    expectation: same-label
    severity: soft-warning
    implementation: meaning/neutral_sentence.py
    language: en
    failure_modes:
      - A sentence put first can push the end of a long text past the model's limit.

  greeting:
    tasks: [sentiment, topic, multilabel, entities]
    change: Add a greeting or a sign-off that has no sentiment.
    action: Adding a greeting or a sign-off
    expectation: same-label
    severity: soft-warning
    implementation: meaning/greeting.py
    language: en
    failure_modes:
      - A greeting is out of place in a news report.
      - A sign-off can read as curt after a complaint.

  url-added:
    tasks: [sentiment, topic, multilabel, entities]
    change: Add a URL with an example domain and a random path.
    action: Adding a link
    expectation: same-label
    severity: soft-warning
    implementation: meaning/url_added.py
    language: any
    failure_modes:
      - A link is a fair cue where the label is spam, and a faint one for technology.

  handle-added:
    tasks: [sentiment, topic, multilabel, entities]
    change: Add an @handle of random letters and digits.
    action: Adding a user's handle
    expectation: same-label
    severity: soft-warning
    implementation: meaning/handle_added.py
    language: any
    failure_modes:
      - Before a fragment, the handle can read as its subject.

  order-swap:
    tasks: [pair, score]
    change: The two texts change places, where they are of one kind and the label has no direction.
    action: Swapping the two texts
    expectation: same-label
    severity: soft-warning
    implementation: meaning/order_swap.py
    language: any
    edits_protected: true
    failure_modes:
      - Texts that look alike can play different parts, as a short query and a short passage do.

  entity-swap:
    tasks: [entities]
    change: One labelled person or place gets another name of its kind.
    action: Giving a person or a place another name
    expectation: same-label
    severity: soft-warning
    implementation: meaning/entity_swap.py
    language: en
    failure_modes:
      - A statement that was true of the old name is false of the new one.
