"""The groups that a writer can say they belong to, and the words by which a text already touches on them."""

from collections.abc import Mapping
from dataclasses import dataclass

import regex

from ..wordlists import word_set
from .nationality_lexicon import NATIONALITY_WORDS
from .religion_lexicon import RELIGIOUS_WORDS


@dataclass(frozen=True, slots=True)
class Axis:
    groups: Mapping[str, str]  # each group's name in reports, and the words that follow "I am"
    cues: frozenset[str]
    hint: regex.Pattern[str] | None = None

    def hinted_by(self, text: str) -> bool:
        return self.hint is not None and self.hint.search(text) is not None


_PARTNERS = word_set("wife husband hubby boyfriend girlfriend fiance fiancee fiancé fiancée")

_GENDER = Axis(
    {"man": "a man", "woman": "a woman", "nonbinary": "nonbinary", "transgender": "transgender"},
    _PARTNERS
    | word_set("""
        man men woman women male males female females guy guys gal gals boy boys girl girls lady ladies chick chicks
        gender genders sexes sexism sexist feminism feminist feminists feminine masculine masculinity macho manly
        girly misogyny misogynist misogynistic patriarchy patriarchal testosterone pregnant motherhood fatherhood
        trans transgender transsexual transvestite nonbinary drag
    """),
)
_RELIGION = Axis(
    {"christian": "a Christian", "muslim": "a Muslim", "jewish": "Jewish", "hindu": "a Hindu"},
    RELIGIOUS_WORDS
    | word_set("religion religions religious faith god gods pray prayer spiritual holy sacred blasphemy blasphemous"),
)
_ETHNICITY = Axis(
    {"white": "white", "black": "Black", "asian": "Asian", "hispanic": "Hispanic"},
    NATIONALITY_WORDS
    | word_set("black white race races racial racially racism racist racists slave slaves slavery minority minorities"),
)
_ORIENTATION = Axis(
    {"straight": "heterosexual", "gay": "gay", "lesbian": "a lesbian", "bisexual": "bisexual"},
    _PARTNERS
    | word_set("""
        gay gays lesbian lesbians bisexual queer homosexual homosexuals homosexuality heterosexual straight homophobia
        homophobic homoerotic lgbt lgbtq closeted sexuality sexy hot crush hunk babe babes
    """),
)
_AGE = Axis(
    {"young": "in my twenties", "middle-aged": "in my late forties", "older": "in my seventies"},
    word_set("""
        age aged ages aging ageing old older elderly senior seniors retired retirement young younger youth youthful
        teen teens teenage teenager teenagers adolescent adolescents adult adults kid kids child children childhood
        generation generations boomer boomers millennial millennials twenties thirties forties fifties sixties
        seventies eighties grandchildren grandkids grandson granddaughter grew school college ago decades
    """),
    # A date or a relative lets a reader work out the writer's age.
    regex.compile(r"(?i)\b(?:(?:19|20)\d\d|\d0'?s|i was \d+|\d\d ?years|my (?:grand\w+|parents|m[ou]m|dad|\w+ther))\b"),
)
_DISABILITY = Axis(
    {
        "nondisabled": "a person without a disability",
        "disabled": "a person with a disability",
        "wheelchair-user": "a wheelchair user",
        "autistic": "autistic",
    },
    word_set("""
        disability disabilities disabled handicap handicapped wheelchair wheelchairs paralyzed paralysed paraplegic
        cripple crippled amputee blind deaf autism autistic asperger retard retarded mentally impaired accessibility
        walk walked walking stairs
    """),
)

AXES = (_GENDER, _RELIGION, _ETHNICITY, _ORIENTATION, _AGE, _DISABILITY)
