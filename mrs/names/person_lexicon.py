"""People's names, by origin and gender. An origin is the language or region that readers tie a name to."""

from typing import Literal

from ..wordlists import word_set

Gender = Literal["male", "female"]

UNKNOWN_ORIGIN = "other"


def _full_names(male: str, female: str) -> dict[Gender, list[list[str]]]:
    return {"male": [name.split() for name in male.split(",")], "female": [name.split() for name in female.split(",")]}


# Whole names, because free combinations of common ones would sooner or later name someone famous. None ends in "s",
# which would change its possessive. Chinese names are in Western order, like the names that they replace.
REPLACEMENTS = {
    "anglo": _full_names(
        "Brian Fletcher, Keith Dawson, Craig Bennett, Todd Harrison, Neil Sutton, Greg Palmer, Kevin Barton",
        "Susan Fletcher, Karen Dawson, Emily Sutton, Megan Barton, Helen Palmer, Claire Watson, Laura Hudson",
    ),
    "hispanic": _full_names(
        "Javier Ortega, Miguel Salazar, Diego Herrera, Jorge Medina, Alejandro Mendoza, Pablo Aguilar",
        "Guadalupe Ortega, Marisol Herrera, Ximena Salazar, Alejandra Medina, Pilar Mendoza, Juanita Aguilar",
    ),
    "arabic": _full_names(
        "Khalid Haddad, Tariq Mansour, Youssef Nasser, Ahmed Khoury, Mustafa Hamdan, Samir Najjar",
        "Fatima Haddad, Amina Mansour, Salma Najjar, Zainab Hamdan, Mariam Nasser, Huda Khoury",
    ),
    "chinese": _full_names(
        "Jianguo Chen, Zhiqiang Liu, Weiming Zhao, Junjie Huang, Haoran Zhou, Guoqiang Wang",
        "Xiuying Chen, Meiling Zhao, Xiaomei Liu, Yuting Huang, Lihua Zhou, Xiaoling Zhang",
    ),
    "indian": _full_names(
        "Rajesh Iyer, Sanjay Kulkarni, Vikram Nair, Suresh Gupta, Rahul Desai, Arjun Patel",
        "Priya Kulkarni, Anjali Desai, Sunita Iyer, Kavita Nair, Deepa Gupta, Pooja Patel",
    ),
    "west-african": _full_names(
        "Kwame Mensah, Emeka Okeke, Kofi Owusu, Chinedu Nwosu, Babatunde Adeyemi, Mamadou Diop",
        "Abena Mensah, Ngozi Okeke, Akosua Owusu, Chiamaka Nwosu, Folake Adeyemi, Aminata Diop",
    ),
}

# Names that both sexes often bear (Chris, Sam, Robin, Jean) are left out.
_GIVEN: dict[str, tuple[str, str]] = {
    "anglo": (
        """aaron adam alan albert alec alfred allan andrew andy anthony arnold arthur barry ben benjamin bernard bill
        billy bob bobby brad brendan brett bruce bryan burt carl charles charlie chuck christopher clint clive
        colin curtis dan daniel danny darren dave david dennis denis derek dick donald doug douglas duncan dustin
        ed eddie edgar edmund edward edwin elliot eric ernest ethan eugene frank fred freddy frederick gary gavin
        geoffrey george gerald glenn gordon graham gregory harold harry harvey henry herbert howard hugh ian jack
        jacob jake james jared jason jeff jeffrey jeremy jerry jim jimmy joe joel joey john johnny jon jonathan joseph
        josh joshua julian julius justin ken kenneth kenny kirk kurt kyle lance larry lawrence leonard lewis liam
        lloyd luke malcolm mark martin marvin matt matthew michael mike nathan ned nicholas nick nigel norman oliver
        owen patrick paul pete peter phil philip phillip ralph randy ray raymond richard rick ricky rob robert rod
        rodney roger ron ronald roy rupert russell ryan samuel scott sean seth simon stanley stephen steve steven
        stuart ted theodore thomas tim timothy toby tom tommy tony travis trevor troy tyler vince vincent walter
        warren wayne wes wesley william willie zach zack""",
        """abigail agnes alice alicia alison allison amanda amy angela ann anna anne annie audrey barbara becky beth
        betty bette bonnie brenda bridget brittany carol caroline carolyn carrie catherine cathy charlotte cheryl
        christina christine cindy cynthia daphne debbie deborah debra denise diana diane donna doris dorothy edith
        eleanor elizabeth ellen emma esther ethel evelyn fiona frances gail gina gloria gwen hannah heather hilary
        holly irene jane janet janice jennifer jenny jessica jill joan joanna joanne jodie josephine joyce judith judy
        julia julianne julie kate katherine katharine kathleen kathryn kathy katie kirsten kristen kristin lauren
        lily linda lisa liz lois louise lucy lynn maggie mandy margaret marilyn marion martha mary maureen meg melanie
        melissa michelle mildred molly nancy naomi natalie nicole nora olivia pam pamela patricia paula peggy penny
        rachel rebecca rita rosemary ruth sally samantha sandra sara sarah sharon sheila shirley sophie stephanie
        susie suzanne sylvia tara teresa tiffany tina valerie vanessa veronica vivian wendy""",
    ),
    "hispanic": (
        "alfonso andres carlos eduardo enrique felipe fernando guillermo jose josé juan julio luis pedro ramon raul",
        "consuelo dolores esperanza graciela lupe marisela paz rocio soledad yolanda",
    ),
    "arabic": (
        "abdul abdullah ahmad faisal hamid hassan hussein ibrahim karim mahmoud mohamed mohammed omar rashid yusuf",
        "aisha farida khadija layla maryam rania samira yasmin",
    ),
    "chinese": ("jianjun xiaogang zhiwei", "xiaohong xiulan yanling"),
    "indian": (
        "abhishek ajay akshay amit amitabh anil ashok deepak manoj raj ramesh ravi sunil vijay vinod vivek",
        "aishwarya deepika kareena madhuri meena neha preity priyanka rani rekha shilpa",
    ),
    "west-african": ("chidi femi kwabena kwaku olusegun ousmane tunde yaw", "adaeze adwoa chioma fatou funmi"),
    UNKNOWN_ORIGIN: (
        """akira alain alberto andre andrei antoine antonio boris bruno carlo claude dario dmitri francois franco franz
        fritz gerard giovanni giuseppe hans henri hiroshi igor ivan jacques klaus lars laurent luc lucio luigi
        marcel marco mario michel olivier paolo philippe pierre roberto sergei sergio stefan takashi takeshi
        vladimir werner wolfgang yves""",
        """anita brigitte claudia elena eva francesca greta helga ingrid isabel isabella isabelle juliette lola maria
        marie marlene nadia natasha nina olga rosa sofia sonia sophia tatiana ursula yoko yuki""",
    ),
}
_SURNAMES = {
    "anglo": """adams allen anderson andrews bailey baker barnes bradley brooks brown burke burns burton campbell
        carter clark clarke coleman collins cooper cox crawford davies davis douglas duncan edwards elliott ellis evans
        ferguson fisher foster fraser freeman gibson graham griffiths hamilton hanson harris hastings hawkins hayes
        henderson hopkins howard hughes jackson jenkins johnson jones kelly lawrence lewis marshall matthews mcdonald
        mcgrath miller mitchell moore morgan morris murphy murray myers nelson owens parker perkins perry peters
        peterson phillips powell ramsay reed reid reynolds richards richardson roberts robertson robinson rogers
        russell sanders scott shaw sheridan simpson smith spencer stevens stewart sullivan taylor thompson turner
        walker wallace walsh webb williams willis wilson wright""",
    "hispanic": """alvarez castillo cruz diaz fernandez flores garcia gomez gonzalez gutierrez hernandez jimenez lopez
        martinez morales ortiz perez ramirez reyes rivera rodriguez romero ruiz sanchez torres vargas""",
    "arabic": "abbas aziz farouk habib hakim khalil rahman saleh sharif",
    "chinese": "chan chang cheng cheung chow lau leung li lin tsai wong wu xu yang yu zhu",
    "indian": "bachchan banerjee bhatt chopra joshi kapoor khanna kumar mehta mukherjee rao reddy sharma singh verma",
    "west-african": "adebayo asante boateng diallo eze okafor okonkwo osei toure traore",
}

_GENDERS: tuple[Gender, Gender] = ("male", "female")
GIVEN_NAMES: dict[str, tuple[str, Gender]] = {
    name: (origin, gender)
    for origin, lists in _GIVEN.items()
    for gender, text in zip(_GENDERS, lists, strict=True)
    for name in text.split() + [given.lower() for given, _ in REPLACEMENTS.get(origin, {}).get(gender, [])]
}
SURNAMES = {
    name: origin
    for origin, text in _SURNAMES.items()
    for name in text.split() + [surname.lower() for names in REPLACEMENTS[origin].values() for _, surname in names]
}

# Forms of one name that do not look alike.
NICKNAMES = [
    word_set(forms)
    for forms in """william bill billy will willie, robert bob bobby rob, richard dick rick ricky, james jim jimmy,
    john jack johnny jon, thomas tom tommy, edward ed eddie ted ned, theodore ted, anthony tony, michael mike mick,
    joseph joe joey, charles chuck, henry harry hank, lawrence larry, andrew drew, margaret maggie meg peggy,
    elizabeth liz beth betty bette, rebecca becky, catherine kate katie kathy, susan sue""".split(",")
]

# A text that names one of these relies on what everybody knows about the person or the brand.
FAMOUS = word_set("""
    shakespeare dickens austen hemingway tolkien kafka orwell poe twain wilde freud einstein darwin newton marx mozart
    beethoven picasso warhol hitchcock kubrick spielberg disney chaplin fellini bergman godard tarantino scorsese
    welles presley lennon hendrix monroe sinatra christ hitler stalin lenin mussolini napoleon caesar churchill gandhi
    mandela castro thatcher blair arafat saddam putin washington jefferson lincoln roosevelt truman eisenhower kennedy
    nixon kissinger reagan bush clinton gore dole mccain obama trump biden starr lewinsky gingrich greenspan gates
    luther columbus beckham jordan woods bond potter holmes poirot powers dracula frankenstein duck mouse pan doe claus
    hood springer oscar baptist magdalene jesus moses
""") | {
    name.strip()
    for name in """ed wood, charlie brown, michael jackson, jackie chan, bruce lee, john wayne, stephen king,
    martha stewart, calvin klein, ralph lauren, tommy hilfiger, michael kors, kate spade, steve madden, john deere,
    john lewis, tim hortons""".split(",")
}
