"""Words that the US and the UK spell differently, and use in the same senses."""

from ..wordlists import word_pairs


def _forms(stems: str, us: str, uk: str, endings: str) -> dict[str, str]:
    """Each stem with each ending, "-" being none. A form that is no word does no harm, as no text has it."""
    tails = [ending.strip("-") for ending in endings.split()]
    return {stem + us + tail: stem + uk + tail for stem in stems.split() for tail in tails}


# Left out: "glamour", which both countries write, and "-orous" and "-orary", which never take the u.
_OUR = """
    ard arm behavi cand clam col demean discol dishon endeav fav ferv flav harb hon hum lab misdemean multicol neighb od
    parl ranc rum sav savi splend tum unfav unsav val vap vig watercol
"""
_RE = "calib cent centimet epicent fib kilomet lacklust lit lust meag millimet sab scept somb spect theat amphitheat"
_ISE = """
    agon antagon apolog author brutal capital categor central character civil colon commercial computer critic crystall
    custom decentral demon demoral destabil digit disorgan dramat econom emphas empath energ epitom equal familiar
    fantas fertil fictional final formal general glamor global harmon hospital human hypnot ideal idol immun industrial
    institutional italic jeopard legal legitim liberal local marginal material maxim mechan memor mesmer minim mobil
    modern monopol moral national neutral normal optim organ patron penal personal polar popular pressur priorit privat
    public rational real recogn reorgan revital revolution romantic sanit satir scrutin sensational social special
    stabil standard steril stigmat styl subsid summar symbol sympath synchron synthes tantal terror theor traumat
    trivial unauthor uncivil unreal unrecogn urban util vandal victim visual vocal
"""
_DOUBLE_L = """
    cancel channel counsel dial duel equal fuel funnel grovel gruel label level marvel model panel pedal quarrel refuel
    revel rival shovel signal snorkel spiral swivel total travel tunnel unravel unrival
"""

TO_UK = {
    **_forms(_OUR, "or", "our", "- s ed ing ful fully less able ably ite ites itism hood hoods ly er ers y"),
    **_forms(_RE, "er", "re", "- s"),
    **_forms(_ISE, "iz", "is", "e es ed ing ingly er ers able ably ation ations ational"),
    **_forms("anal paral", "yz", "ys", "e ed ing"),  # "analyses" is a noun too
    **_forms(_DOUBLE_L, "", "l", "ed ing er ers or ors ous ously"),
    **_forms("def off pret", "ense", "ence", "- s less"),
    **_forms("gr", "ay", "ey", "- s ing ish"),
    **_forms("m sm", "old", "ould", "- s ed y er ers ering"),
    **_forms("pl snowpl", "ow", "ough", "- s ed ing"),
    **_forms("s", "keptic", "ceptic", "- s al ally ism"),
    **word_pairs("""
        aluminum/aluminium anemia/anaemia anemic/anaemic anesthetic/anaesthetic artifact/artefact artifacts/artefacts
        behavioral/behavioural centered/centred centerpiece/centrepiece cozy/cosy enroll/enrol enrollment/enrolment
        fetus/foetus fulfill/fulfil fulfillment/fulfilment fulfills/fulfils installment/instalment
        installments/instalments jewelry/jewellery leukemia/leukaemia maneuver/manoeuvre maneuvered/manoeuvred
        maneuvering/manoeuvring maneuvers/manoeuvres mustache/moustache mustaches/moustaches pajamas/pyjamas
        pediatric/paediatric skillful/skilful skillfully/skilfully sulfur/sulphur willful/wilful willfully/wilfully
        woolen/woollen
    """),
}
# The US form of these has further senses, which the UK spells as the US does: a parking meter, a computer program.
_ONE_WAY = word_pairs("""
    catalogue/catalog catalogues/catalogs cheque/check cheques/checks kerb/curb licence/license licences/licenses
    metre/meter metres/meters practise/practice practised/practiced practises/practices practising/practicing
    programme/program programmes/programs tyre/tire tyres/tires
""")
TO_US = {uk: us for us, uk in TO_UK.items()} | _ONE_WAY
