"""What goes without saying: a beach is outdoors, a guitar is an instrument, and a swimmer is wet."""

from ..wordlists import word_set

_WATER = "water ocean lake river pool pond stream creek wave surf surfer swim swimmer waterfall fountain puddle kayak"
_SPORT = """soccer football baseball basketball tennis hockey volleyball rugby golf cricket softball lacrosse frisbee
    match player game"""
_INSTRUMENT = """guitar piano violin drum trumpet saxophone flute cello banjo accordion harp keyboard bass trombone tuba
    clarinet harmonica bagpipe guitarist drummer violinist band orchestra musician"""
_FOOD = "eat meal lunch dinner breakfast sandwich pizza cake meat fruit vegetable bread burger hotdog soup cook grill"
_CUES = {
    "outside outdoors outdoor out": """
        outside outdoors outdoor beach street sidewalk park field grass grassy snow snowy mountain hill forest wood
        tree lake river ocean pond stream creek shore sand sandy desert yard backyard garden lawn trail path dirt mud
        muddy sky sun sunny sunset rain city town alley highway bridge dock pier boat canoe kayak wave surf surfer ski
        skier snowboard snowboarder hike hiker cliff playground parade crosswalk intersection pavement curb roof
        meadow countryside campfire traffic downtown plaza courtyard patio porch waterfall fountain rocky farm
        railroad racetrack rodeo""",
    "inside indoors indoor": """
        inside indoors indoor room kitchen bedroom bathroom classroom office gym gymnasium library hallway lab
        laboratory museum restaurant auditorium basement couch sofa bed""",
    "water wet liquid": _WATER + " splash",
    "sport game play": _SPORT,
    "instrument music musical play musician": _INSTRUMENT,
    "play": "toy ball playground swing slide fetch chase chess",
    "perform performance": _INSTRUMENT + " stage sing singer dance dancer concert trick stunt",
    "food meal": _FOOD,
    "cook prepare": "grill barbecue bake fry cook chef make",
    "clothing clothe clothes": "shirt jacket coat dress pant jean short sweater suit uniform outfit skirt wear",
    "move motion go": "walk run jog ride jump dance swim skate ski race climb drive slide march stroll skateboard",
    "ride": "bike cyclist motorcycle horse horseback scooter skateboard skateboarder surfer rider",
    "bike": "cyclist motorcycle bmx",
    "air airborne": "jump midair fly airborne flip",
    "cold winter": "snow snowy ice",
    "happy": "smile laugh",
    "hold touch": "hold carry grab hug",
    "work": "worker construction repair fix build weld",
    "vehicle": "car truck bus van jeep tractor",
    "boat": "canoe kayak ship sailboat rowboat",
    "exercise physical activity active": _SPORT + " run jog swim climb bike",
    "picture": "camera photographer",
    "public": "street park crowd city market",
    "eat": "lunch dinner breakfast bite chew",
    "phone": "cellphone telephone",
    "building": "room house restaurant museum office church store",
    "drink beverage": "beer wine coffee tea soda juice",
    "ball": "football basketball baseball volleyball softball",
    "talk": "presentation speech lecture discuss",
    "fun enjoy": "enjoy",
    "hair": "haired blond brunette",
}
_IMPLIED = [(word_set(implied), word_set(cues)) for implied, cues in _CUES.items()]


def implied_by(words: set[str]) -> set[str]:
    return {word for implied, cues in _IMPLIED if not cues.isdisjoint(words) for word in implied}
