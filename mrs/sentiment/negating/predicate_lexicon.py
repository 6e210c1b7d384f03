"""Words and idioms that judge only in some uses. The lists are model-labelled.

"Sharp" or "a bomb" may merely describe. They are known to judge once they are what a review's only clause says of its
subject, and the label agrees. That is enough to negate them, and too little to strengthen or swap them anywhere.
"""

from ...wordlists import word_set
from ..lexicon import sided

QUALITIES = sided(
    praise="""
    absorbed action-packed acute addictive adventurous alive amazed ambitious appetising appreciated astounded audacious
    auspicious award-worthy awe-inspiring balanced beloved big-hearted blissful bone-chilling bracing bravura bright
    brisk bubbly cathartic celebratory cheery chilling clear-eyed cohesive comforting committed companionable complex
    comprehensive consummate crackerjack crackling crispy cuddly deep-felt definitive delicate delighted deserved
    deserving detailed dignified disarming distinguished dreamy droll dynamic dynamite earnest ebullient economical
    edge-of-your-seat educational effervescent effortless electric empathetic enduring enlightened entertained
    enthusiastic epic euphoric evenhanded exhaustive expert eye-catching eye-popping family-friendly fast-moving
    fearless feisty festive fetching fine-looking first-class five-star flavorsome flavourful focused forceful
    formidable frisky full-bodied funky gentlemanly genuine giddy glad gleeful glowing golden good-hearted good-humored
    good-looking grand great-looking groundbreaking gut-wrenching gutsy happy hard-hitting harmonious heady heart-felt
    heart-pounding heart-rending heart-stopping heart-wrenching heartbreaking heroic high-energy high-quality
    high-spirited hip honorable honourable hopeful hysterical illustrious impassioned important imposing impressed
    indispensable inimitable intricate invigorated jaunty jaw-dropping jolly joyful juicy keen kind-hearted
    laugh-out-loud layered legendary light-hearted lighthearted limpid lithe lush magic matchless mature meaty
    meritorious mesmerising meticulous mind-blowing momentous monumental mouth-watering must-have must-read must-see
    nail-biting natural noble notable note-perfect offbeat one-of-a-kind open-hearted oscar-caliber oscar-worthy
    painstaking peerless penetrating peppy perky perspicacious piercing pitch-perfect pithy pleased plucky plush posh
    precious precise prescient pristine probing professional prompt propulsive quick quiet quirky rapt rare razor-sharp
    recommended relatable relevant resplendent restrained revealing rhapsodic rigorous rip-roaring roomy sassy
    satisfactory satisfied saucy scary scintillating seamless searing sensual sensuous serene shimmering side-splitting
    significant silky sizzling slick sly smashing snazzy soaring sparkling special spellbound spiffy splashy spot-on
    sprightly sterling stupendous suave substantial suitable sunny super superfine superlative sweet-natured
    sweet-tempered swell sympathetic tangy tantalizing taut tempting thrill-packed thrilled tight top-drawer top-flight
    topical towering transformative transporting unbeatable uncompromising understated unerring unforced unfussy
    unhurried unmissable unpredictable unsentimental upbeat valiant velvety virtuoso visionary vital welcome
    well-rounded whimsical world-class wry zany
    """,
    complaint="""
    abhorrent abrasive abrupt aggravating agonizing airless alienating amateur amorphous antiseptic arbitrary arduous
    arid artless atonal baffling barren bathetic belabored benighted bewildering blah blatant bored botched brain-dead
    broken burnt calculated cardboard cartoonish cheap-looking cheerless cliche-ridden cliché-ridden clownish clueless
    coarse cold colorless comatose conventional cookie-cutter creaky cringe-inducing cringeworthy crooked cruddy
    cut-rate cutesy damaged dank dead-end deadening deafening deficient degrading demeaning devoid didactic dim
    disappointed discouraging disease-of-the-week disgusted disheartening disorganized dispiriting disposable
    dissatisfied doltish doomed dour drawn-out dry dubious dumbed-down dunderheaded dysfunctional empty-headed
    emptyheaded enervating erratic exhausting expensive faceless familiar farcical fatiguing featureless flat-footed
    formless fragmented frivolous frustrated fussy glacial glum god-awful grainy gross grotesque gutless hacky
    half-assed hapless hateful heartless hit-and-miss ho-hum hoary horrific icky ignorant ill-considered ill-fitting
    imbecilic impotent inappropriate incomplete inconclusive indecipherable indifferent ineffectual inelegant inexpert
    inexplicable infuriated inoperable insensitive insignificant insubstantial insufficient irredeemable irrelevant
    irresponsible jarring jumbled klutzy laborious lamentable lead-footed leaky low-rent lowbrow lurid made-for-tv
    mannered meager meandering meritless mirthless misbegotten miscast misconceived mishandled misogynistic moldy
    monotone morose muddy mushy musty naive narcissistic nasty negligible nondescript numbing obvious one-joke one-note
    oppressive ordinary outdated overacted overcrowded overdrawn overextended overfamiliar overplayed overproduced
    overripe overused padded paint-by-numbers pallid paltry passionless pat pedantic perplexing pitiable pricey prosaic
    punishing questionable racist ragged recycled regrettable rickety rigged rudderless rushed rusty sadistic scattered
    scattershot schlocky scratchy seedy self-conscious self-defeating self-serving sentimental sexist shameful shameless
    shopworn sickening simple-minded sleep-inducing slipshod slovenly slow-paced sludgy smutty sodden somnolent sour
    spineless squandered stagnant standard static sterile stiff stillborn stinky stupefying suffocating tactless
    talentless talky thankless thoughtless tiring tone-deaf torpid tortured torturous trifling two-dimensional
    unambitious unappetizing unbalanced unclean unclear uncouth uncreative undernourished undeserving undone uneventful
    unexceptional unfair unfinished unfocussed unfortunate ungracious unhealthy unilluminating unimpressed uninventive
    uninviting unlovable unmotivated unmoving unpalatable unpolished unpromising unsafe unsavory unsightly unsurprising
    unsympathetic unwelcome unwise unworthy vague vexing wafer-thin wan warmed-over wasted watered-down watery
    weightless wrong wrong-headed
    """,
)

THINGS = sided(
    praise="""
    asset assurance authenticity beaut blessing bonus boon bravura breakthrough brio celebration charms chemistry chops
    clarity comfort compassion confidence conviction corker coup courage crackle creativity credibility crowd-pleaser
    dandy dazzler delights depth doozy dynamism eloquence empathy enchantment energy entertainment exuberance eye-opener
    flourish freshness generosity genius gift glory grabber grandeur gusto heart heartwarmer highlight hilarity hit
    humanity humdinger humor humour imagination improvement inspiration integrity invention inventiveness jewel landmark
    lark laughs lulu lyricism magic magician master masterclass mastery merit merits milestone mind-blower miracle
    nuance page-turner paradise passion pearl perfection pleasures poetry polish power prize promise punch resonance
    rewards richness romp rouser scorcher scream sensitivity skill smarts smash sophistication soul spark spellbinder
    splendor star-maker steal strength strengths style suspense sweetness talent tenderness thrills tonic value victory
    virtues virtuosity virtuoso wonders zest
    """,
    complaint="""
    affront annoyance baloney banality blunder bomb bust calamity contrivance contrivances cop-out crock doze drudgery
    dullness eyesore flaw flaws gimmick groaner hash hassle hell hogwash howler idiocy incoherence incompetence jumble
    lemon let-down liability loser mediocrity misery monstrosity offense pablum pain piffle pity pretension pretensions
    problem problems punishment schlock sham shame silliness slop slump snoozefest snore stereotypes swill trifle
    twaddle weakness weaknesses
    """,
)

# Ways of doing a thing well: "told with flair".
MANNERS = word_set("""
    affection aplomb artistry assurance authority brio candor care charm clarity compassion competence confidence
    conviction delicacy dignity ease elegance eloquence empathy energy feeling finesse flair grace gusto heart honesty
    humanity humor humour imagination ingenuity insight intelligence mastery originality panache passion pathos
    precision restraint sensitivity sincerity skill style subtlety tenderness verve vigor vitality warmth wisdom wit
    zest
""")

# What follows "is", less any article.
IDIOMS = sided(
    praise="""
    breath_of_fresh_air class_act cut_above easy_to_like easy_to_love easy_to_recommend easy_to_use easy_to_watch
    force_of_nature hard_to_beat hard_to_forget hard_to_resist in_fine_form in_good_form in_top_form labor_of_love
    on_target one_for_the_ages one_of_a_kind out_of_this_world real_deal return_to_form sight_to_behold
    something_to_behold spot_on step_forward step_in_the_right_direction step_up sure_thing thing_of_beauty
    to_be_admired to_be_applauded to_be_cherished to_be_commended to_be_savored to_be_treasured to_die_for tour_de_force
    up_to_the_task work_of_art
    """,
    complaint="""
    all_over_the_map all_over_the_place beyond_repair dead_in_the_water dead_on_arrival difficult_to_follow
    difficult_to_use difficult_to_watch hard_to_follow hard_to_like hard_to_recommend hard_to_sit_through
    hard_to_swallow hard_to_take hard_to_use hard_to_watch missed_opportunity out_of_control out_of_date run_of_the_mill
    step_backward step_backwards step_down tough_to_watch way_off
    """,
)

# A verb's lemma, and the words after it. The subject is what is judged.
DEEDS = sided(
    praise="""
    brim bring_to_life cast_a_spell come_alive come_from_the_heart come_to_life compel crackle deliver_on
    deliver_the_goods deserve_a_chance deserve_a_look deserve_a_medal deserve_a_sequel deserve_a_wide deserve_an_award
    deserve_an_oscar deserve_credit deserve_to do_justice do_the_job do_the_trick find_her_groove find_his_groove
    find_its_groove fire_on_all_cylinders get_it_right get_the_job_done grab_you grow_on have_a_flair have_a_gift
    have_a_knack have_a_way_with have_an_ear have_an_eye have_what_it_takes hit_all_the_right hit_home hit_its_mark
    hit_the_bullseye hit_the_mark hit_the_right_notes hit_the_spot hold_our_attention hold_the_screen hold_up
    hold_your_attention hold_your_interest intrigue keep_you_guessing keep_you_watching light_up_the_screen live_up_to
    make_its_mark make_you_laugh make_you_smile make_you_think pack_a_punch pack_a_wallop pay_off pull_it_off radiate
    ring_true rise_above rock score_a_hit sizzle stand_out stand_the_test stay_with_you steal_the_show strike_a_chord
    take_your_breath_away touch_the_heart transfix warm_the_heart win_me_over win_you_over work_well work_wonders
    """,
    complaint="""
    backfire bog_down drop_the_ball fall_apart fall_flat fall_short founder get_old get_on_my_nerves go_astray
    go_downhill go_wrong implode leave_me_cold leave_us_cold leave_you_cold lose_its_way lose_steam lumber miscalculate
    miss_its_mark miss_the_boat miss_the_mark miss_the_point outstay_its_welcome overstay_its_welcome put_me_to_sleep
    put_you_to_sleep ring_false ring_hollow run_out_of_gas run_out_of_ideas run_out_of_steam stall try_too_hard
    wear_out_her_welcome wear_out_his_welcome wear_out_its_welcome wear_thin
    """,
)

SUPERLATIVES = sided(
    praise="""
    best bravest brightest cleverest coolest finest freshest friendliest funniest greatest loveliest nicest richest
    sharpest smartest strongest sweetest tastiest wisest wittiest
    """,
    complaint="""
    blandest dullest dumbest lamest laziest lousiest poorest rudest silliest sloppiest stupidest ugliest weakest worst
    """,
)
