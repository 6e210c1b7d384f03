"""Mistakes of people who do not know a spelling, as opposed to slips of the finger. None is another word."""

from ..wordlists import word_pairs

MISSPELLINGS = word_pairs("""
    absence/absense absolutely/absolutly acceptable/acceptible accommodate/accomodate achieve/acheive achieved/acheived
    achievement/acheivement acquire/aquire acquired/aquired acquisition/aquisition across/accross actually/actualy
    address/adress against/againts aggressive/agressive almost/allmost already/allready although/allthough
    always/allways amateur/amatuer annual/anual apparent/apparant apparently/apparantly appearance/appearence
    argument/arguement athlete/athelete athletes/atheletes audience/audiance available/availible awful/awfull
    awkward/akward balloon/baloon balloons/baloons basically/basicly beautiful/beatiful beautifully/beautifuly
    because/becuase before/befor beginning/begining believable/believeable believe/beleive believed/beleived
    believes/beleives benefit/benifit benefits/benifits bicycle/bycicle bicycles/bycicles bizarre/bizzare
    brilliant/brillant building/bilding buildings/bildings business/buisness businesses/buisnesses calendar/calandar
    campaign/campain careful/carefull category/catagory ceiling/cieling cemetery/cemetary challenge/challange
    character/charachter characters/charachters chief/cheif chocolate/choclate colleague/collegue colorful/colorfull
    comfortable/comfortible coming/comming commercial/comercial commission/comission commitment/committment
    committed/commited committee/commitee comparison/comparision competition/compitition completely/completly
    conscious/concious consensus/concensus consistent/consistant controversial/controversal convenient/convienient
    criticism/critisism curiosity/curiousity decision/descision definite/definate definitely/definately
    describe/discribe described/discribed description/discription desperate/desparate develop/develope
    development/developement difference/differance different/diffrent difficult/dificult dilemma/dilema
    disappear/dissapear disappeared/dissapeared disappointed/dissapointed disappointing/dissapointing
    disappointment/dissapointment disastrous/disasterous doesn't/dosen't easily/easilly eighth/eigth
    embarrassed/embarassed embarrassing/embarassing enjoyable/enjoyible entertaining/entertaning environment/enviroment
    environmental/enviromental equipment/equiptment especially/expecially exaggerated/exagerated excellent/excellant
    except/exept excited/exsited exciting/exsiting exercise/excercise exercising/excercising existence/existance
    expensive/expencive experience/experiance explanation/explaination extremely/extremly familiar/familar
    fascinating/facinating field/feild fields/feilds finally/finaly financial/finacial foreign/foriegn forty/fourty
    forward/foward friend/freind friendly/freindly friends/freinds further/futher generally/generaly genius/genious
    gorgeous/gorgous government/goverment governments/goverments grammar/grammer grateful/greatful guarantee/garantee
    guard/gaurd guards/gaurds guitar/gitar happened/happend height/heighth hilarious/hillarious horrible/horrable
    immediately/immediatly incredible/incredable incredibly/incredably independent/independant intelligence/intelligance
    intelligent/inteligent interest/intrest interested/intrested interesting/intresting interrupt/interupt
    irrelevant/irrelevent knowledge/knowlege language/langauge leisure/liesure length/lenght library/libary
    listening/listning literally/literaly maintenance/maintainance marriage/marrige medicine/medecine
    millennium/millenium million/milion minutes/minuts mischievous/mischievious missile/missle mountain/mountian
    mountains/mountians mysterious/misterious naturally/naturaly necessarily/neccessarily necessary/neccessary
    neighbor/nieghbor neighborhood/nieghborhood noticeable/noticable occasion/occassion occasionally/occassionally
    occurred/occured occurrence/occurence official/offical officials/officals opinion/oppinion opponent/oponent
    opportunity/oppurtunity opposite/oposite original/origional parallel/paralell parliament/parliment
    particular/particuler particularly/particulary people/peaple performance/performence performances/performences
    perhaps/perhapse permanent/permanant personally/personaly physical/phisical piece/peice pieces/peices
    pleasant/pleasent politician/politican portrayal/portrayl possession/posession possible/possable potatoes/potatos
    powerful/powerfull practically/practicly predictable/predictible preferred/prefered preparing/prepairing
    presence/presance pretentious/pretensious privilege/priviledge probably/probaly professional/proffesional
    professor/proffesor publicly/publically quarter/quater really/realy receive/recieve received/recieved
    receiving/recieving recommend/reccomend recommended/reccomended referred/refered relevant/relevent relief/releif
    religious/religous remember/remeber repetitive/repetative resistance/resistence responsible/responsable
    restaurant/restaraunt restaurants/restaraunts rhythm/rythm ridiculous/rediculous sandwich/sandwhich
    schedule/schedual scissors/sissors secretary/secratary seize/sieze seized/siezed sense/sence sentence/sentance
    separate/seperate separated/seperated several/severel similar/similiar sincerely/sincerly soldiers/soilders
    something/somthing sometimes/somtimes speech/speach straight/straigt strategy/stratagy strength/strenght
    succeed/suceed succeeds/suceeds success/sucess successful/succesful successfully/succesfully supposed/suposed
    surprise/suprise surprised/suprised surprising/suprising surprisingly/suprisingly surrounded/surounded
    suspense/suspence swimming/swiming technology/technolgy temperature/temperture tendency/tendancy terrible/terrable
    thoroughly/thouroughly threshold/threshhold together/togather tomorrow/tommorow tongue/tounge totally/totaly
    tournament/tournement tragedy/tradgedy truly/truely twelfth/twelth umbrella/umberella unfortunately/unfortunatly
    unnecessary/unneccessary until/untill unusual/unusal useful/usefull usually/usualy vacuum/vaccum
    vegetables/vegtables vehicle/vehical vehicles/vehicals villain/villian villains/villians visible/visable
    volleyball/vollyball weird/wierd which/wich wonderful/wonderfull writing/writting written/writen yield/yeild
""")
