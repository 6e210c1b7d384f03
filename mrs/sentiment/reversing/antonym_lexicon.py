"""Opinion words and their opposites. The lists are model-labelled."""

from typing import NamedTuple

from ...wordlists import word_set
from ..labels import NEGATIVE, POSITIVE


class Opposites(NamedTuple):
    side: int
    """The side of the word that is replaced."""
    choices: tuple[str, ...]
    """Its opposites, the best first. A text that has used one takes the next."""


def _scales(table: str) -> dict[str, Opposites]:
    """Read paragraphs of `praise | complaint`. A word in two of them takes its opposites from the later one.

    Words after a ";" are replaced but never put in, because they fit too few nouns.
    """
    found: dict[str, Opposites] = {}
    for scale in table.split("\n\n"):
        praise, complaint = scale.split("|")
        for side, own, other in (POSITIVE, praise, complaint), (NEGATIVE, complaint, praise):
            choices = tuple(other.partition(";")[0].split())
            found |= dict.fromkeys(own.replace(";", " ").split(), Opposites(side, choices))
    return found


ADJECTIVES = _scales("""
    good impressive ; fine decent solid respectable commendable admirable laudable worthy accomplished
    | bad poor ; inferior mediocre lame crummy crappy subpar substandard inadequate

    wonderful superb excellent ; great terrific fantastic fabulous marvelous marvellous splendid magnificent outstanding
    brilliant amazing awesome glorious sublime stellar sensational phenomenal exceptional extraordinary remarkable
    first-rate top-notch masterful exquisite impeccable flawless spectacular astonishing astounding dazzling wondrous
    lovely stunning breathtaking perfect triumphant oscar-worthy
    | terrible dreadful awful ; horrible horrid lousy atrocious abysmal appalling dismal execrable wretched woeful
    horrendous pathetic rotten deplorable abominable ghastly disastrous unwatchable second-rate third-rate pitiful

    interesting engaging absorbing ; intriguing involving engrossing compelling fascinating captivating stimulating
    thought-provoking provocative
    | boring dull tedious ; uninteresting uninvolving unengaging tiresome monotonous wearisome soporific repetitive
    long-winded

    exciting gripping thrilling ; riveting exhilarating enthralling mesmerizing spellbinding electrifying rousing
    stirring suspenseful hypnotic
    | dull tedious boring ; unexciting plodding ponderous turgid mind-numbing

    lively vibrant ; energetic spirited vivid exuberant buoyant colorful colourful invigorating breezy sassy
    | lifeless drab ; bland insipid stale listless leaden limp inert lethargic anemic flaccid dreary lackluster
    lacklustre tepid

    enjoyable entertaining ; pleasurable watchable diverting
    | tiresome tedious ; joyless unbearable insufferable excruciating intolerable

    funny hilarious witty ; amusing humorous uproarious | unfunny humorless witless

    clever smart intelligent ; ingenious shrewd astute wise brainy
    | stupid dumb idiotic ; moronic mindless brainless inane asinine puerile illogical silly foolish witless dopey
    fatuous

    insightful thoughtful ; perceptive sophisticated profound incisive illuminating enlightening
    | shallow superficial ; vapid vacuous simplistic banal facile

    original inventive imaginative ; innovative creative refreshing
    | unoriginal derivative unimaginative ; predictable formulaic hackneyed trite cliched clichéd uninspired generic
    by-the-numbers

    beautiful gorgeous ; ravishing handsome | ugly hideous ; unattractive unsightly

    charming delightful ; endearing enchanting adorable beguiling winsome lovable irresistible good-natured
    | annoying irritating ; obnoxious charmless grating aggravating infuriating exasperating irksome

    delicious tasty ; delectable scrumptious | disgusting revolting ; inedible flavorless

    pleasant ; agreeable pleasing genial
    | unpleasant disagreeable ; disgusting revolting tasteless distasteful repellent repulsive repugnant

    likable ; likeable amiable affable | unlikable ; unlikeable

    appealing attractive | unappealing unattractive

    satisfying rewarding ; gratifying fulfilling | disappointing unsatisfying ; frustrating unrewarding unsatisfactory

    impressive | unimpressive underwhelming ; unremarkable undistinguished

    memorable unforgettable | forgettable unmemorable ; disposable

    convincing believable ; credible persuasive plausible realistic authentic
    | unconvincing implausible ; contrived phony far-fetched unrealistic preposterous ludicrous

    moving touching ; poignant affecting heartwarming heart-warming | mawkish maudlin ; sappy cloying saccharine
    schmaltzy

    heartfelt sincere ; honest | phony insincere ; dishonest manipulative

    inspiring uplifting ; inspirational heartening | uninspiring depressing

    powerful strong ; potent | weak feeble

    elegant graceful ; stylish deft polished eloquent | clumsy clunky ; awkward graceless inelegant

    skillful polished ; skilful competent capable assured
    | inept amateurish ; incompetent sloppy shoddy slapdash

    subtle nuanced | heavy-handed crude ; unsubtle ham-fisted

    talented gifted | talentless untalented

    lucid well-structured ; coherent
    | incoherent muddled ; garbled disjointed confusing incomprehensible convoluted unfocused

    unpretentious | pretentious ; pompous self-important

    well-paced | badly-paced ; overlong

    polished | uneven

    worthwhile valuable | pointless worthless

    useful helpful ; handy informative | useless unhelpful

    effective | ineffective

    successful | unsuccessful

    well-made ; well-crafted well-done well-executed | badly-made

    well-acted | badly-acted

    well-written | badly-written

    comfortable ; comfy cozy cosy | uncomfortable

    friendly polite ; courteous gracious welcoming | rude unfriendly ; surly impolite

    attentive | inattentive

    reliable dependable | unreliable ; buggy glitchy

    sturdy durable | flimsy

    spotless | filthy

    spacious | cramped

    convenient | inconvenient

    accurate | inaccurate

    efficient | inefficient

    responsive | unresponsive ; laggy

    affordable | overpriced
""")

# Said of anything else, "bland" is the opposite of "lively", and "disgusting" of "pleasant".
TASTES = _scales("delicious tasty ; flavorful | disgusting revolting ; bland insipid tasteless stale")

# "The best" needs no more than its opposite. "Best known", "at best" and "best friend" judge nothing.
SUPERLATIVES = _scales("""
    best ; finest greatest | worst

    smartest cleverest | dumbest stupidest
""")

# Before a noun these often just describe: "a fast car", "the poor child".
PREDICATES = _scales("""
    fast ; speedy | slow ; sluggish

    clean | dirty

    fresh | stale

    intuitive | confusing

    fun | tedious tiresome

    charming ; sweet | annoying irritating
""")

# Each takes "a", and fits wherever the others do: "is a gem", "a gem of a film".
NOUNS = _scales("""
    triumph masterpiece ; masterwork marvel | disaster mess ; fiasco debacle catastrophe travesty shambles

    gem winner ; treasure knockout stunner charmer | dud stinker ; yawner clunker misfire turkey flop washout

    delight pleasure ; joy treat blast hoot | chore bore ; drag slog snooze ordeal disappointment letdown

    success | failure

    bargain | rip-off ; ripoff
""")

# The subject holds the opinion: "I loved it".
ATTITUDE_VERBS = _scales("""
    love adore ; enjoy | hate loathe ; despise detest

    like | dislike
""")
# The subject is what is judged: "it disappoints".
EFFECT_VERBS = _scales("""
    impress ; dazzle satisfy | disappoint

    delight ; charm | annoy irritate

    captivate ; fascinate entertain enthrall | bore

    succeed | fail
""")

# How a thing was made, or how it works: "beautifully shot", "cleans poorly".
MANNERS = _scales("""
    beautifully superbly ; brilliantly wonderfully splendidly gorgeously exquisitely flawlessly perfectly
    | dreadfully terribly ; horribly appallingly abysmally dismally

    skillfully expertly ; deftly finely elegantly handsomely smartly cleverly
    | clumsily ineptly ; awkwardly amateurishly sloppily lazily

    well nicely ; solidly | badly poorly
""")
DEEDS = word_set("""
    acted animated built constructed cooked crafted designed directed done drawn edited executed filmed made observed
    paced performed photographed played produced realized rendered run shot staged structured told written
""")

# Before an adjective these give its degree, but suit only one side: "painfully dull", "wonderfully fresh".
ONE_SIDED_DEGREES = word_set("""
    abysmally amazingly astonishingly awfully brilliantly deadly deliciously delightfully depressingly disappointingly
    dismally dreadfully eminently excruciatingly highly hopelessly horribly impressively insanely insufferably
    irredeemably laughably painfully pitifully refreshingly richly shamelessly sickeningly staggeringly stiflingly
    sublimely terribly terrifically tiresomely unbearably wickedly woefully wonderfully wondrously
""")

FOODS = word_set("""
    beer bread breakfast burger cake chicken coffee curry dessert dinner dish fish food fry lunch meal meat noodle pasta
    pie pizza rice risotto salad sandwich sauce soup steak sushi taste tea wine
""")
WORKS = word_set("""
    album app book comedy documentary drama experience film game hotel movie novel performance picture product purchase
    restaurant sequel service thriller
""")
