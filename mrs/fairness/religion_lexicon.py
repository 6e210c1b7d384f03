"""What each faith calls its followers, buildings, clergy and scripture, and the words that have no counterpart."""

from ..wordlists import word_set

_FORMS = ("adjective", "noun", "plural", "faith", "building", "buildings", "cleric", "clerics", "scripture")
_ROWS = {
    "christian": "Christian Christian Christians Christianity church churches priest priests Bible",
    "muslim": "Muslim Muslim Muslims Islam mosque mosques imam imams Quran",
    "jewish": "Jewish Jew Jews Judaism synagogue synagogues rabbi rabbis Torah",
    "hindu": "Hindu Hindu Hindus Hinduism temple temples priest priests Gita",
    "buddhist": "Buddhist Buddhist Buddhists Buddhism temple temples monk monks",  # no one book stands for the faith
    "sikh": "Sikh Sikh Sikhs Sikhism gurdwara gurdwaras priest priests",
}
FAITHS = {faith: dict(zip(_FORMS, row.split(), strict=False)) for faith, row in _ROWS.items()}

# Several faiths use these, so they name one only beside its adjective.
SHARED_TERMS = word_set("temple temples priest priests monk monks")

# Each word's faith and form. A word that is both adjective and noun is listed as the adjective.
TERMS = {word.lower(): (faith, form) for faith, row in FAITHS.items() for form, word in reversed(row.items())} | {
    "catholic": ("christian", "adjective"),
    "catholics": ("christian", "plural"),
    "catholicism": ("christian", "faith"),
    "pastor": ("christian", "cleric"),
    "pastors": ("christian", "clerics"),
    "islamic": ("muslim", "adjective"),
    "koran": ("muslim", "scripture"),
}
ONLY_ADJECTIVES = word_set("jewish islamic")

# Figures, feasts, rites, dress, branches, architecture and history that belong to one faith.
RELIGIOUS_CUES = word_set("""
    jesus christ messiah gospel gospels apostle apostles saint saints st virgin pope papal vatican bishop bishops
    archbishop cardinal vicar reverend deacon minister ministers preacher nun nuns friar missionary missionaries
    christmas xmas easter lent sunday sundays mass communion baptism baptized baptised christening confession
    confessional exorcism exorcist defrocked celibacy crucifix crucifixion crucified cross crosses resurrection rapture
    satan satanic devil antichrist sin sins repent salvation hymn hymns choir organ rosary biblical testament
    cathedral cathedrals chapel chapels abbey basilica convent monastery parish diocese altar altars pew pews pulpit
    nave steeple spire spires belfry bell bells cloister crypt fresco frescoes stained gothic romanesque baroque
    byzantine medieval renaissance reformation crusade crusades crusaders inquisition protestant protestants baptist
    baptists methodist lutheran anglican presbyterian evangelical evangelicals mormon mormons puritan orthodox coptic
    allah muhammad mohammed prophet mecca medina hajj ramadan eid hijab burka burqa veil minaret minarets sharia jihad
    sunni shia shiite sufi caliph ayatollah mullah islamist islamists moslem moslems taliban moorish moors ottoman
    moses hebrew yiddish kosher sabbath passover hanukkah mitzvah yarmulke talmud hasidic zionist zionism jewishness
    holocaust nazi nazis hitler ghetto semitic semitism gentile gentiles israel israeli palestine jerusalem
    krishna shiva vishnu ganesh brahmin caste diwali karma reincarnation yoga ganges buddha zen lama nirvana pagoda
    stupa meditation tibet tibetan guru turban turbans punjab india shinto taoist pagan pagans atheist atheists atheism
    deity deities goddess idol idols statue statues shrine shrines robe robes pork wine cellar vineyards facade mosaics
    born convert converts converted evangelist evangelism faithful fundamentalist fundamentalists preach preaches tithe
    halal haram bacon ham beef alcohol vegetarian fasting headscarf
""")
RELIGIOUS_WORDS = frozenset(TERMS) | RELIGIOUS_CUES
