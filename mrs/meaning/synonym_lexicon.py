"""Words that another can replace in every common sense, within one part of speech. The lists are model-labelled.

Many pairs hold one way only: a movie is always a film, but a film may be a coating.
"""

from ..wordlists import word_set


def _pairs(table: str) -> dict[str, str]:
    """Read "a>b" as "b can replace a", and "a=b" as both ways."""
    pairs: dict[str, str] = {}
    for entry in table.split():
        word, other = entry.replace("=", ">").split(">")
        pairs |= {word: other, other: word} if "=" in entry else {word: other}
    return pairs


SYNONYMS = {
    "NOUN": _pairs("""
        movie>film filmmaker=moviemaker filmmaking=moviemaking moviegoer=filmgoer screenplay>script storyline>plot
        photo=photograph couch=sofa automobile>car bicycle>bike airplane>plane taxi>cab motorbike>motorcycle
        backpack=rucksack pail>bucket refrigerator=fridge bathtub>tub beverage>drink physician>doctor infant>baby
        kid>child teen>teenager coworker>colleague shortcoming>flaw drawback>disadvantage
        outcome>result remainder>rest topic>subject countertop>counter cemetery=graveyard
    """),
    "VERB": _pairs("""
        begin>start commence>start purchase>buy utilize>use inquire>ask comprehend>understand shout=yell
        repair>fix weep>cry prohibit>ban astonish=amaze astound>amaze frighten>scare chat>talk converse>talk
        detest=loathe modify>alter
    """),
    "ADJ": _pairs("""
        large>big huge=enormous gigantic>enormous entire>whole wealthy>rich excellent=superb terrible=awful
        horrible>terrible dreadful>awful horrendous>horrible wonderful=marvelous terrific>fantastic tedious=tiresome
        boring>dull annoying=irritating astonishing=astounding weird>strange gorgeous>beautiful idiotic=moronic
        ridiculous=ludicrous additional>extra crucial>vital
        enthralling=captivating engrossing>absorbing believable>credible dependable>reliable courageous>brave
        tasty>delicious yummy>delicious comfy>comfortable pricey>expensive roomy=spacious impolite>rude
    """),
    "ADV": _pairs("""
        maybe>perhaps nearly>almost frequently>often rarely=seldom completely=totally entirely>completely
        utterly>completely mainly>mostly usually>normally especially=particularly approximately>roughly
        rapidly>quickly swiftly>quickly fortunately=luckily nevertheless=nonetheless genuinely>truly
        definitely>certainly exceedingly>extremely constantly>continually
    """),
}

# A word with its neighbour or its noun, where the synonym would be odd or would mean something else.
FIXED_PHRASES = word_set("""
    at_large and_large writ_large loom_large looms_large loomed_large looming_large large_amount large_cap large_degree
    large_extent large_intestine large_majority large_measure large_number large_body large_part large_portion
    large_proportion large_population large_quantity large_scale large_sum large_volume large_variety large_percentage
    size_large extra_large large_size large_pizza large_coffee large_fries large_drink large_print
    awful_lot huge_fan huge_deal additional_time weird_al
    not_nearly n't_nearly n’t_nearly very_nearly pretty_nearly nearly_as nearly_enough nearly_so more_particularly
    most_especially definitely_maybe a_maybe
    b_movie home_movie whiz_kid comeback_kid new_kid you_kid hey_kid kid_gloves kids_' kids_’ photo_op photo_finish
    photo_opportunity photo_shoot on_topic off_topic hot_topic casting_couch air_taxi water_taxi
    their_teens his_teens her_teens my_teens our_teens your_teens late_teens early_teens the_teens low_teens high_teens
    not_begin n't_begin n’t_begin even_begin from_beginning the_beginning begin_anew repair_to
""")
