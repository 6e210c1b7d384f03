"""Words that judge a work, a product or a service. The lists are model-labelled.

Words that mostly describe a story's subject ("sad", "evil", "violent") are left out: they say nothing of its quality.
"""

from ..wordlists import word_set
from .labels import NEGATIVE, POSITIVE


def sided(praise: str, complaint: str) -> dict[str, int]:
    return dict.fromkeys(praise.split(), POSITIVE) | dict.fromkeys(complaint.split(), NEGATIVE)


# These take "very".
GRADABLE = sided(
    praise="""
    absorbing accessible accomplished accurate adept admirable adroit affable affecting affectionate affordable
    agreeable alluring amiable amusing appealing appetizing arresting artful articulate assured astute attentive
    attractive authentic beautiful believable bold brave breezy buoyant candid canny capable charismatic charming
    cheerful classy clever cogent coherent colorful colourful comfortable comfy commanding commendable compassionate
    compelling competent confident congenial considerate constructive convenient convincing cosy courageous courteous
    cozy crafty creative credible cute daring deft dependable distinctive diverting durable edifying effective efficient
    elegant eloquent encouraging endearing energetic engaging engrossing enjoyable enlightening enriching entertaining
    enticing evocative exciting expressive flavorful fluent friendly fulfilling funny generous genial gifted good
    graceful gracious gratifying gripping handsome handy heartening heartfelt heartwarming hearty helpful honest
    hospitable humane humanistic humorous illuminating imaginative immersive impressive incisive indelible infectious
    informative innovative insightful inspirational inspiring instructive intelligent interesting intoxicating
    intriguing intuitive inventive invigorating inviting involving knowledgeable laudable likable likeable literate
    lively lovable loveable lucid luxurious lyrical magnetic meaningful memorable moving neat nice nifty nimble
    noteworthy nourishing nuanced observant passionate perceptive personable persuasive picturesque playful pleasant
    pleasing pleasurable poetic poignant polished polite potent powerful praiseworthy profound promising provocative
    readable realistic reassuring refined refreshing relaxing reliable resonant resourceful respectable responsive
    revelatory rewarding robust rousing satisfying savvy seductive sensible sensitive sexy shrewd sincere skilful
    skilled skillful sleek smart snappy soothing sophisticated soulful spacious speedy spirited spunky stimulating
    stirring striking sturdy stylish subtle successful succulent supportive suspenseful talented tasteful tasty thorough
    thoughtful tidy timely touching trenchant trustworthy truthful unaffected unflinching unpretentious uplifting useful
    valuable versatile vibrant vigorous vivid watchable welcoming wholesome winning winsome wise witty worthwhile zesty
    zippy crowd-pleasing eye-opening fast-paced feel-good good-natured heart-warming life-affirming quick-witted
    sharp-witted sure-footed thought-provoking user-friendly warm-hearted well-acted well-built well-crafted
    well-designed well-directed well-done well-executed well-made well-observed well-paced well-run well-shot well-told
    well-written whip-smart
    """,
    complaint="""
    aimless amateurish anachronistic anemic annoying arrogant artificial awkward bad banal bland bloated bogus bombastic
    boring buggy bumbling careless cheesy childish chintzy choppy cliched clichéd cloying clumsy clunky cluttered
    condescending confusing contrived convoluted corny cramped crappy crass crude crummy cumbersome defective depressing
    derivative dingy dirty disappointing dishonest disjointed dismissive disrespectful distasteful distracting dodgy
    dopey drab draggy dreary dull dumb embarrassing exasperating excessive exploitative facile fatuous faulty feeble
    flabby flaccid flavorless flawed flimsy foolish forgettable formulaic frustrating garish gaudy gimmicky glib glitchy
    graceless grating gratuitous greasy grimy grubby hackneyed hamfisted hammy haphazard hokey humorless illogical
    immature impersonal implausible impractical inaccurate inadequate inane inattentive inauthentic incoherent
    incompetent inconsequential inconsistent inconvenient indulgent ineffective inefficient inept inert infantile
    inferior insincere insipid insulting irksome irritating itchy juvenile labored lackluster lacklustre laggy lame lazy
    leaden lethargic limp listless lumbering lumpy manipulative maudlin mawkish mediocre melodramatic messy misguided
    misleading monotonous muddled mundane murky needless noisy obnoxious offensive overbearing overblown overcooked
    overdone overheated overlong overpriced overrated overstuffed overwrought patchy patronizing pedestrian perfunctory
    phony plodding pompous ponderous preachy predictable pretentious problematic puerile rambling redundant repetitious
    repetitive rote rude saccharine sanctimonious sappy schmaltzy shabby shaky shallow shapeless shoddy shrill silly
    simplistic slack slapdash sleazy sloppy sluggish smarmy smelly smug soggy sophomoric soporific spotty stagey stagy
    stale stereotypical stilted stodgy stuffy stupid subpar substandard superficial surly syrupy tacky tasteless tawdry
    tedious tepid threadbare tinny tiresome toothless trashy trite trivial turgid ugly unappealing unattractive
    uncomfortable unconvincing undercooked underdeveloped underwhelming underwritten undistinguished undramatic
    unengaging uneven unexciting unfocused unfriendly unfulfilling unfunny ungainly unhelpful unimaginative unimpressive
    uninspired uninspiring unintelligent uninteresting uninvolving unlikable unlikeable unmemorable unnatural unoriginal
    unpersuasive unpleasant unprofessional unrealistic unreliable unremarkable unresponsive unrewarding unsatisfactory
    unsatisfying unstable unsubtle unsuccessful untidy unwieldy vapid vulgar wasteful weak wearisome wearying whiny
    wobbly by-the-numbers dim-witted far-fetched half-baked half-hearted ham-fisted heavy-handed ill-advised
    ill-conceived long-winded mean-spirited off-putting one-dimensional paper-thin run-of-the-mill self-congratulatory
    self-important self-indulgent self-satisfied slow-moving sub-par
    """,
)

# These already name the end of a scale, so they take "absolutely" and not "very".
EXTREME = sided(
    praise="""
    adorable amazing astonishing astounding awesome beguiling bewitching breathtaking brilliant captivating dazzling
    delectable delicious delightful electrifying enchanting enthralling entrancing excellent exceptional exemplary
    exhilarating exquisite extraordinary exuberant fabulous fantastic fascinating faultless flawless glorious gorgeous
    great heavenly hilarious hypnotic immaculate impeccable incandescent incredible ingenious invaluable irresistible
    joyous lovely luminous magical magnificent majestic marvellous marvelous masterful masterly mesmerizing miraculous
    outstanding perfect phenomenal priceless radiant rapturous ravishing remarkable riveting rollicking scrumptious
    sensational spectacular spellbinding splendid spotless stellar stunning sublime sumptuous superb terrific thrilling
    timeless transcendent tremendous triumphant unforgettable uproarious virtuosic wonderful wondrous first-rate
    top-notch
    """,
    complaint="""
    abominable abysmal appalling asinine atrocious awful brainless charmless contemptible deplorable despicable
    detestable dire disastrous disgraceful disgusting dismal dreadful excruciating execrable filthy ghastly hellish
    hideous hopeless horrendous horrible horrid idiotic impenetrable incomprehensible indigestible inedible inexcusable
    infuriating insufferable interminable intolerable joyless laughable lifeless loathsome lousy ludicrous meaningless
    mindless miserable moronic nauseating nonsensical odious pathetic pitiful plotless pointless preposterous putrid
    rancid repellent reprehensible repugnant repulsive revolting ridiculous rotten senseless soulless stultifying
    terrible unacceptable unbearable unendurable unforgivable unintelligible unnecessary unreadable unsalvageable
    unusable unwatchable useless vacuous vile witless woeful worthless wretched wrongheaded mind-numbing second-rate
    third-rate
    """,
)

# These judge only as a predicate ("the jokes are flat"), and often just describe before a noun ("a flat screen").
PREDICATIVE = sided(
    praise="""
    clean compact cool crisp decent divine essential fast fine fluid fresh fun gentle haunting ideal inspired intimate
    original painless rich sharp smooth solid strong superior sweet tender unique warm worth worthy
    """,
    complaint="""
    absurd bloodless cheap confused dated empty endless fake flat forced foul generic hollow lacking lukewarm mechanical
    nonexistent overwritten painful pale poor routine sketchy slight slow sticky strained tame thin tired
    unbelievable weary wooden
    """,
)
# Of those, the ones that take "very".
GRADABLE_PREDICATIVE = word_set("""
    clean crisp fast fresh gentle intimate original rich sharp smooth solid strong sweet tender warm
    cheap confused dated forced generic hollow painful poor slight slow strained tame thin tired wooden
""")

ADJECTIVES = GRADABLE | EXTREME

HEDGES = ("a bit", "a little", "a tad", "kind of", "sort of")
# Adverbs of degree in casual writing, which the tagger takes for adjectives or verbs.
SLANG_DEGREES = word_set("bloody damn damned darn freaking friggin fucking hella mega real super ultra")

NOUNS = sided(
    praise="""
    accomplishment achievement appeal artistry bargain beauty blast breeze brilliance charisma charm charmer classic
    craftsmanship delight dignity elegance enjoyment excellence excitement feast feat finesse flair fun gem godsend
    grace greatness honesty hoot ingenuity insight intelligence joy keeper knockout lifesaver marvel masterpiece
    masterwork must originality panache pleasure poignancy praise revelation riot sincerity standout stunner subtlety
    success touchstone treasure treat triumph verve vitality warmth winner wisdom wit wonder
    """,
    complaint="""
    abomination atrocity bore boredom bummer catastrophe cheat chore cliche cliches cliché clichés clunker copout crap
    debacle disappointment disaster disgrace downer drag dreck drivel dud dump embarrassment failure fiasco flop fraud
    garbage headache hodgepodge hokum insult joke junk knockoff letdown mess miscalculation misfire mishmash misstep
    mistake muddle mush nightmare nonsense nuisance ordeal rehash retread ripoff rubbish scam shambles slog snooze
    snoozer stinker stupidity tedium torture trash travesty tripe turkey washout waste wreck yawn rip-off
    """,
)

# To speak of one of these is to complain, whatever is said of it: "the leak is not terrible".
TROUBLES = word_set("""
    ad ads adverts bedbugs bug bugs cancellation cockroach cockroaches cracks crash crashes damage defect defects delay
    delays dent dents dirt error errors fee fees glitch glitches headache lack lag leak leaks mess mice mildew mold
    mould noise odor odour outage outages popups queues rash rats roaches rust scratches spam stain stains stench
""")

# The subject holds the opinion: "I loved it".
ATTITUDE_VERBS = sided(
    praise="admire adore appreciate cherish enjoy like love recommend relish value",
    complaint="despise detest dislike hate loathe regret resent",
)
# The subject is what is judged: "it disappoints".
EFFECT_VERBS = sided(
    praise="""
    amaze amuse captivate capture charm dazzle delight enchant engage enhance entertain enthrall exceed excel fascinate
    impress inspire mesmerize nail please resonate satisfy shine soar sparkle succeed thrill transcend triumph
    """,
    complaint="""
    annoy bore botch bungle cheapen collapse disappoint disgust drag exasperate fail falter fizzle flop flounder
    frustrate fumble grate hamper hinder infuriate insult irritate mar meander misfire plod reek ruin sag smother spoil
    sputter squander stink stumble suck suffer underwhelm waste
    """,
)
VERBS = ATTITUDE_VERBS | EFFECT_VERBS

# Adjectives that judge nothing in these phrases.
FIXED_PHRASES = word_set("""
    good_bye good_deal good_evening good_faith good_few good_for good_grief good_guy good_guys good_half good_hour
    good_intentions good_lord good_luck good_many good_measure good_morning good_natured good_night good_number
    good_ol good_old good_part good_portion good_riddance good_sense good_thing good_while good_will good_bit
    bad_ass bad_blood bad_boy bad_boys bad_faith bad_girl bad_guy bad_guys bad_luck bad_news bad_people
    great_big great_deal great_depression great_extent great_grandfather great_grandmother great_lengths great_many
    great_number great_pains great_war great_white nice_and nice_guy nice_guys perfect_stranger perfect_strangers
    artificial_intelligence creative_control creative_process creative_team creative_writing moving_parts
    moving_picture moving_pictures poetic_justice poetic_licence poetic_license smart_phone smart_home smart_tv
    smart_aleck wise_guy wise_guys dirty_laundry dirty_work dirty_old dumb_luck lame_duck awful_lot dire_need
    dire_straits weak_link weak_point weak_points weak_spot magical_realism funny_bone funny_business funny_thing
    ugly_duckling rude_awakening hopeless_romantic brave_new winning_streak pedestrian_crossing dull_moment
    juvenile_court juvenile_delinquent juvenile_delinquents outstanding_balance outstanding_debt outstanding_debts
    sensitive_skin sensitive_subject
    good_afternoon good_question good_to_go good_to_know good_to_meet great_to_meet nice_to_know nice_to_meet
""")
