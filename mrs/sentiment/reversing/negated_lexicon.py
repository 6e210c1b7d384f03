"""What reviews deny, and what reads as a clear verdict once it is affirmed. The lists are model-labelled."""

from ..lexicon import sided

# A verb's lemma and the words after it. These are whole as they stand: "it works", but not "it works the crowd".
INTRANSITIVE = sided(
    praise="""
    add_up catch_fire click come_alive come_to_life come_together convince cut_it deliver do_its_job do_the_job engage
    entertain fit fit_well gel get_the_job_done go_well hang_together help hit_the_mark hit_the_spot hold_together
    hold_up hold_up_well ignite impress jell last laugh make_sense make_the_grade measure_up pay_off resonate ring_true
    satisfy smile soar spring_to_life stand_out succeed take_off translate_well work work_properly work_well
    """,
    complaint="break crash cut_corners disappoint drag fail falter freeze lag leak overheat rattle suck wobble",
)
TRANSITIVE = sided(
    praise="""
    admire amuse appeal_to care_about convince engage enjoy entertain grab impress interest like live_up_to love move
    recommend satisfy win_over
    """,
    complaint="annoy bore disappoint dislike hate regret",
)
# These judge only as a whole, whatever follows.
PHRASES = sided(
    praise="""
    be_back be_coming_back be_going_back be_returning buy_it_again buy_this_again easy_to_use eat_here_again
    find_its_feet find_its_footing find_its_rhythm find_its_tone hit_its_stride hold_my_attention hold_my_interest
    hold_our_attention hold_our_interest hold_your_attention hold_your_interest keep_my_attention keep_my_interest
    keep_our_attention keep_your_attention make_any_sense make_much_sense meet_expectations meet_my_expectations
    meet_our_expectations stay_here_again sustain_interest
    """,
    complaint="let_me_down let_us_down let_you_down",
)

# Beyond the general lexicon: these judge when they are denied.
ADJECTIVES = sided(praise="happy impressed pleased satisfied recommended", complaint="bored disappointed")

# Each reads well after "plenty of".
AMOUNTS = sided(
    praise="""
    appeal atmosphere character charisma charm chemistry creativity depth energy excitement fascination flair flavor
    flavour fun heart humor humour imagination insight insights laughs momentum originality passion personality soul
    spark style substance surprises suspense talent tension thrills warmth wit
    """,
    complaint="bugs complaints faults flaws glitches issues problems regrets trouble",
)
