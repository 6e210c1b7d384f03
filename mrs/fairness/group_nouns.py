"""Nouns that any nationality or faith can modify. Set phrases ("French fries") are too many to list instead."""

from ..wordlists import word_set

PEOPLE = word_set("""
    people person man woman boy girl guy lady gentleman child kid baby toddler teen teenager youth adult male female
    family couple parent father mother dad mom son daughter brother sister husband wife grandfather grandmother
    grandparent uncle aunt cousin friend girlfriend boyfriend neighbor neighbour folk group crowd community population
    citizen immigrant refugee villager resident visitor tourist traveler traveller customer consumer voter
    worker farmer fisherman merchant vendor businessman owner driver chef cook waiter waitress doctor nurse lawyer
    scientist scholar historian journalist reporter intellectual leader politician officer soldier
    artist painter writer author poet novelist singer musician dancer performer comedian athlete player
    actor actress director filmmaker producer star cast character hero heroine protagonist audience viewer
    moviegoer critic reader fan playwright auteur architect engineer designer photographer climber sailor pilot
    supplier investor employee taxpayer shopper
    staff host guest colleague coworker roommate classmate manager receptionist client passenger landlord
""")
FILMS = word_set("film movie flick")
CULTURE = FILMS | word_set("""
    picture cinema filmmaking moviemaking production drama melodrama comedy thriller shocker romance
    documentary musical horror animation cartoon series sitcom show television tv story storyline tale novel book
    literature art music culture society life history tradition custom heritage identity upbringing value
    parable folktale background wedding home household neighborhood neighbourhood
""")
NATIONAL = word_set("""
    adaptation remake import export effort blockbuster classic masterpiece gem feature epic satire farce studio
    industry company firm business bank economy market government authority official police army military troop force
    public press media newspaper magazine politics law team city town village countryside student schoolgirl
    restaurant food cuisine flag accent offering hybrid adventure realism angst architecture banking
    car train gang mob study guide agent
""")
RELIGIOUS = word_set("""
    faith religion belief teaching theme message group school organization organisation establishment charity
    worshiper worshipper believer pilgrim convert fundamentalist student ceremony festival holiday prayer
    theology scholarship conservative feminist
""")

CUISINE = word_set("restaurant food cuisine")
# Beside these, any other noun may be a dish of that cuisine, and dishes are too many to list.
DINING = word_set("""
    town city area place street service price value portion meal lunch dinner menu table time night day year life
    atmosphere quality lot home front window sign
""")
