"""Which words suit which adverb of degree. The lists are model-labelled."""

from ..wordlists import word_set

# What a review judges, as against what its story is about. Lemmas.
ASPECTS = word_set("""
    account achievement acting action actor actress adaptation addition adventure album animation app approach
    atmosphere attempt battery bathroom bed beginning book breakfast camera camerawork cartoon cast casting character
    characterization choice choreography cinema cinematography classic climax coffee collection comedy concept
    costume debut delivery depiction design dialog dialogue dinner direction directing director dish documentary drama
    editing effect effort ending entertainment episode essay example execution experience exploration feature film
    filmmaker filmmaking finale fit flick food footage gag game graphic hotel humor humour idea image instruction
    interface job joke lighting location lunch material meal melodrama menu mess moment movie music musical mystery
    narration narrative novel pace pacing performance photography picture piece place plot portrait portrayal premise
    presentation price product production quality read remake restaurant result review romance room satire scene
    scenery score screen screenplay script sequel sequence series service shot show software song sound soundtrack soup
    staff story storyline storytelling study stuff style tale thriller title touch twist value version view visual
    work writer writing
""")
# In a review of a story, these are the people in it.
PEOPLE = word_set("""
    boy brother child daughter father friend girl guy husband kid lady man mother people person sister son wife woman
""")

# These have other senses and many idioms ("a good line", "a moving camera"), so the noun must be one of ASPECTS.
MANY_SENSES = word_set("""
    artificial bad bold creative dirty good great moving neat nice perfect poetic sensitive winning
""")
# "A great time" judges, where "a good many" does not.
JUDGED_NOUNS = ASPECTS - word_set("camera game image piece place") | word_set("fun performer ride sign start time way")

# Gradable by a stretch: "truly mediocre" reads well and "very mediocre" does not.
BARELY_GRADABLE = word_set("""
    anachronistic bogus bumbling by-the-numbers defective faulty feel-good flavorless graceless gratuitous great
    heartfelt indelible inert inferior mediocre needless noteworthy paper-thin perfunctory phony redundant revelatory
    rote run-of-the-mill shapeless sub-par subpar substandard toothless unaffected unflinching whip-smart winning
""")

# Praise that can be had in part. "Fairly luxurious" sneers, and "fairly profound" puzzles.
MILD_PRAISE = word_set("""
    absorbing accessible accomplished accurate affecting affordable agreeable amiable amusing appealing assured astute
    attractive authentic believable capable charming clean clever coherent colorful colourful comfortable compelling
    competent confident convenient convincing creative credible cute dependable diverting durable effective efficient
    elegant engaging engrossing enjoyable enlightening entertaining evocative exciting fresh friendly funny good
    gripping handy helpful honest humorous illuminating imaginative impressive informative innovative insightful
    intelligent interesting intriguing intuitive inventive involving likable likeable lively memorable moving nice
    original perceptive persuasive pleasant pleasing poignant polished powerful promising provocative readable
    realistic refreshing reliable responsive rewarding robust satisfying sharp smart smooth solid sophisticated
    spacious strong sturdy stylish subtle successful suspenseful sweet talented tasty thorough thoughtful touching
    useful watchable witty thought-provoking user-friendly well-acted well-built well-crafted well-designed well-made
    well-paced well-written
""")
# Of those, the ones that meet a standard, and so take "reasonably".
PLAIN_PRAISE = word_set("""
    accessible accurate affordable amusing attractive believable capable clean clever coherent comfortable competent
    convenient convincing credible dependable diverting durable effective efficient engaging enjoyable entertaining
    friendly good helpful informative intelligent interesting intuitive pleasant polished realistic reliable responsive
    satisfying smooth solid spacious sturdy successful tasty thorough useful well-acted well-built well-crafted
    well-designed well-made well-paced well-written
""")
# Faults that can be had in part.
MILD_FAULTS = word_set("""
    aimless amateurish annoying artificial awkward banal bland bloated boring careless cheesy childish choppy cliched
    clichéd cloying clumsy clunky cluttered condescending confused confusing contrived convoluted corny cramped crude
    cumbersome dated depressing derivative dingy disappointing disjointed distracting drab dreary dull embarrassing
    flat flawed flimsy forced forgettable formulaic frustrating generic gimmicky glib grating hackneyed hammy hokey
    hollow illogical immature impersonal implausible inaccurate incoherent inconsistent inconvenient indulgent
    irritating juvenile labored lackluster lacklustre lame lazy limp listless manipulative maudlin mawkish melodramatic
    messy misguided misleading monotonous muddled mundane murky noisy overblown overdone overlong overpriced overrated
    overwrought patchy pedestrian plodding pompous ponderous preachy predictable pretentious repetitious repetitive rude
    sappy shabby shaky shallow silly simplistic sloppy slow sluggish smug soggy stale stereotypical stilted strained
    stuffy superficial tacky tame tedious tepid thin tired tiresome trite unconvincing underdeveloped underwhelming
    uneven unfocused unimaginative uninspired uninteresting unoriginal unpleasant unrealistic unreliable unsatisfying
    weak wooden far-fetched heavy-handed long-winded off-putting one-dimensional self-indulgent slow-moving
""")
