"""Words that fit praise and complaint alike. The lists are model-labelled.

No list of opinion words is complete, so a relation that flips a label asks the opposite question: whether every word
that it leaves standing is known to be plain.
"""

from ...wordlists import word_set

FUNCTION_WORDS = word_set("""
    'll 'm 're 's 've a about all among an and around as at behind between both by during each every everyone everything
    for from he her here him his i in into it its itself me my near of on one our she that the their them there these
    they this those through throughout to us we who whose will with you your ’ll ’m ’re ’s ’ve
""")

DEGREES = word_set("""
    absolutely actually altogether certainly completely consistently constantly continually curiously decidedly deeply
    definitely distinctly downright endlessly enormously entirely especially exceedingly exceptionally extraordinarily
    extravagantly extremely fairly frankly frequently fully generally genuinely highly hugely immensely incredibly
    indeed intensely just largely mostly oddly often overall particularly plain pretty profoundly quite rather really
    relentlessly remarkably seriously simply so strangely strikingly strongly supremely surprisingly thoroughly totally
    tremendously truly ultimately unbelievably undeniably unexpectedly uniformly unusually utterly very wholly wildly
""")

ADVERBS = DEGREES | word_set("""
    again also always artistically basically dramatically emotionally essentially ever immediately instantly
    intellectually narratively now politically probably psychologically quickly simultaneously stylistically technically
    today unfailingly visually
""")

ADJECTIVES = word_set("""
    absolute american animated australian big big-screen british central chinese cinematic classical comedic comic
    coming-of-age complete contemporary cultural daily digital documentary domestic dramatic emotional english entire
    european familial feature-length female final first french front full german historical human independent indian
    indie individual international iranian irish italian japanese korean last latest lead literary little local
    low-budget main major male mexican middle modern musical narrative new online opening overall own personal political
    psychological pure real recent romantic russian sci-fi second sexual sheer social spanish such supporting technical
    teen teenage third total true universal urban utter visual vocal whole young
""")

VERBS = word_set("""
    act be become bring build construct contain cook craft create deliver design direct do draw edit execute feature
    feel film find generate give have leave look make offer pace perform photograph play present produce prove provide
    read remain see seem serve share shoot smell sound stage taste tell think turn use watch write
""")

NOUNS = word_set("""
    account act acting action actor actress adaptation addition adult adventure affair album allegory alternative
    animation app approach art atmosphere audience author bathroom battery bed biography biopic bit blend blockbuster
    book breakfast camera caper cartoon cast casting chapter character characterization child childhood chronicle cinema
    cinematography city climax collection combination comedy comedy-drama companion concept concoction cop costume
    country crime crowd culture date day debut depiction design dessert detail dialogue dinner direction director dish
    documentary drama editing effect effort end ending ensemble entertainment entry epic essay evening examination
    example execution experience exploration fable family fan fantasy farce fare feature fiction film filmmaker
    filmmaking finale finish flick food footage frame friend friendship fusion gag game gangster genre ghost glimpse
    history holiday horror hotel hour humor humour husband hybrid idea image imagery installment interaction interface
    interpretation job journey kid kind lead level life location look lot love lunch man marriage material meal
    meditation memoir menu message mix mixture moment money monster mood motion movie moviemaking music musical mystery
    narration narrative night novel opera outing pace pacing page parable parent parody part party people performance
    period phone photography picture piece place play plenty plot poem popcorn portrait portrayal premise price product
    production project prose purchase puzzle quality relationship remake rendition restaurant result ride road role
    romance romp room saga satire scene score screen screenplay script season sense sequel sequence series service set
    setting show side singing slice soap song sort sound soundtrack spectacle sport spy staff start stay story
    storytelling study stuff style subject summer tale teen theme thing thriller time tone treatment trip twist update
    version viewer viewing vision visual war way whodunit wife woman work world writer writer-director writing yarn year
    youth
""") | word_set("""
    apartment assembly bag bar beach beer bike bistro blender boot bread buffet burger cable cafe café cake car case
    chair charger cheese chicken coat coffee course customer delivery desk device display fabric feature fish fit fry
    gadget game gift guide headphone inn instruction item jacket kettle keyboard kitchen knife lamp laptop lens machine
    manual mattress menu monitor motel mouse oven packaging pan pasta pillow pizza pool portion printer recipe resort
    salad sandwich sauce seat selection shipping shirt shoe shop shower software soup speaker steak store support table
    tablet tea tent toaster tool towel toy tripod vacuum value view visit waiter waitress watch website wine
""")

# As a subject, each of these gives a verdict of its own: "the trouble is that it is not funny".
JUDGING_SUBJECTS = word_set("""
    advantage benefit catch complaint downside drawback fault flaw highlight irony issue lack pity plus problem saving
    shame snag strength trouble upside virtue weakness
""")
