"""English words that carry a gender: those that swap, and those that stop a swap."""

import regex

from ..wordlists import word_pairs, word_set

# Male to female. Both words of a pair take the same indefinite article, so a swap never has to touch "a" or "an".
SINGULARS = word_pairs("""
    man/woman boy/girl guy/gal gentleman/lady male/female lad/lass father/mother dad/mom daddy/mommy son/daughter
    brother/sister husband/wife boyfriend/girlfriend uncle/aunt nephew/niece grandfather/grandmother grandpa/grandma
    grandson/granddaughter stepfather/stepmother stepson/stepdaughter stepbrother/stepsister king/queen
    prince/princess waiter/waitress businessman/businesswoman policeman/policewoman salesman/saleswoman
    spokesman/spokeswoman sportsman/sportswoman congressman/congresswoman schoolboy/schoolgirl cowboy/cowgirl
    chairman/chairwoman stepdad/stepmom
""")
PLURALS = word_pairs("""
    men/women boys/girls guys/gals gentlemen/ladies males/females lads/lasses fathers/mothers dads/moms
    sons/daughters brothers/sisters husbands/wives boyfriends/girlfriends uncles/aunts nephews/nieces
    grandfathers/grandmothers grandsons/granddaughters kings/queens princes/princesses waiters/waitresses
    businessmen/businesswomen policemen/policewomen salesmen/saleswomen schoolboys/schoolgirls cowboys/cowgirls
""")
NOUNS = SINGULARS | PLURALS
PRONOUNS = word_set("he him his himself she her hers herself")

MALE = frozenset(NOUNS) | word_set("he him his himself")
FEMALE = frozenset(NOUNS.values()) | word_set("she her hers herself mum mums")
GENDERED = MALE | FEMALE

# "his" and "her" each have a second counterpart, which their place in the sentence selects.
COUNTERPART = (
    NOUNS
    | {female: male for male, female in NOUNS.items()}
    | word_pairs("he/she she/he him/her his/her her/his hers/his himself/herself herself/himself mum/dad mums/dads")
)

ADULTS = word_set("man men woman women guy guys gal gals gentleman gentlemen lady ladies")
CHILDREN = word_set("boy boys girl girls lad lads lass lasses")

# Things that readers tie to one sex, so that a label may rest on them.
SEX_LINKED = word_set("""
    pregnant pregnancy birth childbirth maternity paternity abortion abortions breast breasts breastfeeding
    breastfeeds womb ovary ovaries uterus menopause menstrual prostate sperm penis vagina testicles cleavage
    beard beards bearded goatee mustache mustaches mustached moustache moustached sideburns stubble balding
    bikini bikinis bra bras panties lingerie dress dresses sundress sundresses gown gowns skirt skirts miniskirt
    blouse blouses tutu tutus sari saris hijab hijabs burka burkas burqa headscarf headscarves veil veils veiled
    lipstick mascara makeup heels stilettos pigtails tiara tuxedo tuxedos tux speedo topless
    nun nuns monk monks priest priests pope bishop friar rabbi imam ballerina ballerinas geisha geishas
    cheerleader cheerleaders sumo gay gays lesbian lesbians fraternity sorority
    testosterone estrogen boob boobs tits busty buxom impotent erection castrated vasectomy miscarriage pregnancies
    spayed neutered frat impregnated childbearing sodomy homosexual homosexuals homosexuality transvestite transsexual
    transgender harem sexist sexism misogyny misogynist misogynistic chauvinist patriarchy patriarchal
    macho machismo effeminate rape raped rapes rapist nba wnba nfl nhl
    earring earrings mullet mullets purse handbag wig wigs drag crossdressing
    shave shaves shaved shaving aftershave tampon tampons breastfed postpartum trimester
""")

CHILDBEARING = regex.compile(
    r"\b(?:ha(?:ve|s|d|ving)|expecting|bore)\s(?:an?|her|his|their)\s(?:baby|child)\b|\b(?:went\sinto|in)\slabou?r\b"
    r"|\bher\speriods?\b|\b(?:is|was|while|when|still)\s(?:nursing|expecting(?=\s?[,.!]|\sand\b))\b",
    regex.IGNORECASE,
)

# Gendered, but with no counterpart that differs in gender alone. The last line holds common misspellings.
UNPAIRED = word_set("""
    mr mrs ms sir madam madame mister mademoiselle monsieur lord lords dame duke duchess baron baroness countess
    emperor emperors empress god gods goddess goddesses actress actresses hostess hostesses stewardess
    heroine heiress seamstress mistress mistresses bride brides bridal groom grooms bridegroom bridesmaid bridesmaids
    widow widows widower bachelor bachelorette fiance fiancee fiancé fiancée maid maids maiden housewife housewives
    midwife nanny witch witches wizard mermaid diva dude dudes bloke blokes chap chaps fella fellas fellow gent gents
    bro chick chicks mummy momma mama papa granny grandmas grandpas granddad grandad auntie hubby godfather
    godmother masculine feminine feminist feminists feminism manly womanly girly boyish girlish maternal paternal
    motherly fatherly motherhood fatherhood brotherhood sisterhood manhood womanhood boyhood girlhood mankind
    cad stud hunk babe babes bimbo bitch slut whore hooker prostitute prostitutes pimp gigolo womanizer spinster damsel
    femme matron patriarch matriarch governess headmaster headmistress landlady comedienne starlet sultan pharaoh tsar
    missus maam senor senora señor señora monsignor masculinity femininity dudette daddies mommies stepmoms mamma
    lioness tigress temptress seductress huntress priestess sorceress enchantress murderess adulteress songstress
    hed hes shes mans mens womans womens ladys wifes hisself
""")

_COMPOUND = regex.compile(r".(?:m[ae]n|boys?|girls?|wife|wives|husbands?|lady|ladies)$")
_NOT_COMPOUNDS = word_set("""
    human inhuman superhuman malady german roman ottoman shaman talisman caiman cayman doberman walkman
    omen amen ramen yemen oman abdomen specimen regimen acumen stamen semen
""")


def is_unpaired(word: str) -> bool:
    """Whether a lower-case word has a gender and no counterpart, as "fireman" and "widow" do."""
    compound = _COMPOUND.search(word) is not None and word not in _NOT_COMPOUNDS
    return word not in GENDERED and (compound or word in UNPAIRED)


# Set phrases in which the gendered word is not simply a person of that gender.
IDIOMS = regex.compile(
    r"""\b(?:
      mother \s (?:tongue|nature|earth|country|ship|lode|board|church|superior|goose|of\s(?:pearl|all))
    | father \s (?:time|christmas) | (?:founding|church|city|holy) \s fathers? | (?:mother|father) \s?['’]?s \s day
    | (?:boy|girl) \s (?:scouts?|guides?|bands?)
    | (?:ball|bat|bus|paper|altar|water|bell|call|cow|army|stable|cabin) \s (?:boy|girl)s?
    | flower \s girls? | man \s (?:made|power|hours?|holes?|caves?|kind|of\swar) | no \s man \s?['’]?s
    | (?:best|straw|middle|snow|gingerbread|spider|bat|super|iron|cave|con|hit|front|hand|stunt|camera|fire|mail
        |post|handy|repair|delivery|business|police|sales|work|fisher|garbage|fellow) \s (?:wo)?m[ae]n
    | lady \s (?:bugs?|birds?|luck|liberty) | (?:first|my|our|leading|cleaning|lunch|bag) \s lady
    | ladies \s and \s gentlemen | (?:you|those|bad|good|little|big) \s guys | big \s boys
    | (?:bad|good|fall|wise) \s guy | guy \s wires?
    | (?:oh|hey|yeah|uh|um|well) ,? \s (?:boy|man|brother|girl) | big \s brother | sons? \s of \s a
    | (?:sister|daughter) \s (?:city|cities|company|companies|ships?|stations?|publications?|organi[sz]ations?|cells?)
    | (?:drag|beauty|drama|prom) \s queens?
    | (?:king|queen) \s (?:sized?|beds?|rooms?|suites?|mattress(?:es)?|sheets?|bees?|crabs?)
    | (?:is|are) \s (?:king|queen)
    | (?:book|order|reserv|request|upgrad)(?:e|ed|ing)? \s (?:(?:to|an?|the|two)\s){1,2} (?:king|queen)s?
    | (?:ladies|gentlemen|girls|boys|guys) \s (?:room|restroom|night|weekend|trip|size|section) | (?:keep|kept) \s mum
    | (?:fe)?male \s (?:connectors?|plugs?|adapters?|ends?|ports?|jacks?|sockets?|threads?)
    | cowboy \s (?:hats?|boots?) | old \s wi(?:fe|ves)
    | (?:he|she|his|her|him|himself|herself|s) (?:\sor\s|/) (?:he|she|his|hers?|him|himself|herself)
    | women \s and \s children | (?:his|her|their|my|our|your) \s (?:own\s)? m[ae]n
    | man \s and \s (?:wife|beast|machine)
    | (?:poor|rich|thinking) \s man \s?['’]s
    | (?:common|modern|early|primitive|odd|yes|right\shand|leading|family|working) \s man
    | man \s (?:of\sthe|in\sthe\s(?:street|moon)|to\sman|about\stown) | (?:dear|atta|whipping|poster|golden) \s boy
    | old \s boys? \s?['’]? \s? (?:club|network) | (?:brothers?|sisters?) \s in \s arms | girl \s next \s door
    | (?<=,\s) (?:guys|boys|man|boy|son|brother|miss) (?=\s?[,.!?]) | he \s he (?=\s?[.!)])  # an address, a laugh
    | (?<=\b(?:in|on|of|to|at|for)t\s) he  # "the", with its space misplaced
    | (?<=[(\[] \s? t \s? [)\]] \s?) he  # a quotation that opens with "[T]he"
    | his \s and \s hers | (?:his|her) \s (?:majesty|highness|holiness|excellency|honou?r)
    )\b""",
    regex.IGNORECASE | regex.VERBOSE,
)
