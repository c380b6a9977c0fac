"""The English of the seeded story. `seeded_words` says how it is written down."""

GRAMMAR = """
man: Aldous|Barnaby|Caspar|Dunstan|Emeric|Fenwick|Gideon|Horace|Ivor|Jasper|Kenelm|Lucan|Magnus|Nestor|Osric|Piers
    Quentin|Rufus|Silas|Tobias|Ulric|Vaughn|Wilfred|Yorick|Anselm|Bertram|Conrad|Dorian|Edmund|Florian|Godfrey|Hector
    Isidore|Jerome|Leopold|Merrick|Norbert|Oswin|Percival|Rupert|Septimus|Thaddeus
woman: Agatha|Beatrix|Cecily|Delphine|Edith|Freya|Greta|Hester|Imogen|Judith|Keziah|Lavinia|Maud|Nerys|Odile|Petra
    Rosalind|Sabine|Tamsin|Ursula|Verity|Winifred|Yvette|Zillah|Adela|Bridget|Clemence|Dorcas|Elspeth|Fenella|Gwen
    Honora|Isolde|Jemima|Leonie|Mirabel|Noreen|Ottilie|Philippa|Rhoda|Sybil|Thomasin
surname: Ashby|Brandreth|Calloway|Dray|Elphick|Farrow|Garrick|Hallam|Ingram|Jessop|Kemble|Lathom|Marlowe|Nash|Orme
    Pell|Quill|Rudd|Sayer|Thorne|Upton|Vane|Wick|Yardley|Askew|Blount|Crewe|Dacre|Eames|Frith|Gaunt|Hoad|Inchbald|Joyner
    Kitto|Lorne|Mabey|Noakes|Oakes|Prynne|Rooke|Snell|Tapp|Usher|Voss|Wray|Yeo|Ablett|Birtle|Cobb|Dunn|Esmond
full_name: {given} {surname}
he: he|she|it
his: his|her|its
place_name: {locality} {site}
locality: Harrow|Tarn|Wether|Brack|Culver|Dunmere|Eastry|Fallow|Gannet|Holm|Ketter|Lynch|Marram|Nether|Osier|Pennant
    Rushey|Sallow|Teasel|Umber|Wyke|Yarrow|Aldern|Bittern|Coldwell|Darnel|Elver|Furze|Gorsey|Hurst|Kestrel|Lode|Mallow
    Norney|Oxley|Plover|Redmire|Sedge|Tansy|Withy
site: Mill|Quay|Abbey|Bridge|Market|Tower|Inn|Ferry|Foundry|Chapel|Granary|Lock|Manor|Yard|Gaol|Wharf|Court|Arsenal
    Tannery|Library|Barracks|Lighthouse|Infirmary|Exchange
object_name: the {material} {article}
material: pewter|ivory|brass|ebony|silver|copper|walnut|jade|horn|bronze|amber|enamel|lacquer|crystal|cedar|agate|coral
    gilt|onyx|porcelain|rosewood|shagreen|marble|garnet|alabaster|basalt|maple|steel|pearl|obsidian
article: astrolabe|casket|dagger|flute|goblet|compass|mask|mirror|reliquary|sextant|spyglass|tablet|urn|whistle|censer
    hourglass|inkstand|sceptre|helmet|idol|clock|crossbow|chalice|fan|horse|lute|medal|pistol|scales|globe
minor_alias: {nick} Fox|{nick} Badger|{nick} Crow|{nick} Uncle|{nick} Thumb|{nick} Boots|{nick} Shanks|{nick} Magpie
place_alias: the {nick} Hole|the {nick} Roost|the {nick} Warren|the {nick} Hive|the {nick} Den|the {nick} Stump
object_alias: the {nick} Widow|the {nick} Tooth|the {nick} Bride|the {nick} Beggar|the {nick} Luck|the {nick} Burden
nick: Lame|Merry|Blind|Hungry|Sly|Deaf|Lucky|Sour|Mad|Holy|Lazy|Proud|Weeping|Grinning|Drowned|Whistling|Lesser|Honest
emblem: {colour} {device}
colour: vermilion|saffron|cobalt|russet|viridian|mauve|ochre|indigo|carmine|cerulean|sepia|magenta|teal|lilac|puce
    tawny|azure|maroon|chartreuse|damson|cinnabar|ultramarine|apricot|periwinkle
device: heron|salamander|thistle|griffin|pomegranate|otter|comet|scorpion|lyre|pelican|acorn|wyvern|dolphin|beehive
    stag|trident|moth|artichoke|lynx|seahorse|crescent|tortoise|peacock|unicorn|hedgehog|windmill|falcon|lobster
sum: {digit},{digit}{digit}{digit} crowns
digit: 1|2|3|4|5|6|7|8|9
ship: {virtue} {namesake}
virtue: Dauntless|Wandering|Gallant|Faithful|Radiant|Tardy|Prudent|Errant|Jubilant|Valiant|Modest|Restless|Serene
    Bountiful|Defiant|Nimble|Constant|Fortunate|Vigilant|Gracious
namesake: Albatross|Duchess|Pilgrim|Mermaid|Zephyr|Cormorant|Minstrel|Aurora|Halcyon|Corsair|Naiad|Paladin|Meridian
    Shepherdess|Leviathan|Troubadour|Sultana|Nightjar|Argonaut|Vestal
kin: mother|father|sister|brother|aunt|uncle|grandmother|grandfather|cousin|tutor|nurse|godmother|guardian|stepfather
person_topic: {kin}'s ring;was engraved with the {emblem};the ring that {his} {kin} left;the gold band {his} {kin} wore
    {kin}'s debt;came to {sum};the debt run up by {his} {kin};what {his} {kin} owed
    {kin}'s ship;was called the {ship};the ship that {his} {kin} sailed in;the vessel {his} {kin} sailed in
    {kin}'s grave;was marked with the {emblem};the grave where {his} {kin} lies;where {his} {kin} is buried
    {kin}'s legacy;amounted to {sum};the legacy from {his} {kin};what {he} inherited from {his} {kin}
    {kin}'s shawl;was stitched with the {emblem};the shawl {his} {kin} made;the wrap that {his} {kin} stitched
    {kin}'s ransom;was set at {sum};the ransom asked for {his} {kin};the price of freeing {his} {kin}
    {kin}'s trunk;went down with the {ship};the trunk that {his} {kin} lost;the luggage that {his} {kin} lost
    {kin}'s shop;had for its sign the {emblem};the shop kept by {his} {kin};the sign over {his} {kin}'s business
    {kin}'s farm;was mortgaged for {sum};the farm that {his} {kin} worked;the mortgage on {his} {kin}'s land
    {kin}'s sword;bore on its hilt the {emblem};the sword handed down by {his} {kin};the blade {his} {kin} bore
    {kin}'s portrait;showed in one corner the {emblem};the portrait of {his} {kin};the painting of {his} {kin}
    {kin}'s wedding;was held aboard the {ship};the wedding of {his} {kin};the day {his} {kin} married
    {kin}'s fiddle;was pawned for {sum};the fiddle {his} {kin} played;the violin that {his} {kin} pawned
    {kin}'s diary;had on its cover the {emblem};the diary written by {his} {kin};the journal {his} {kin} kept
    {kin}'s exile;began aboard the {ship};the exile of {his} {kin};how {his} {kin} was banished
    tattoo;showed the {emblem};the tattoo under {his} sleeve;the picture tattooed on {his} arm
    first voyage;was made in the {ship};the voyage {he} made first;the first time {he} went to sea
    apprenticeship;had been bought for {sum};the years of {his} apprenticeship;{his} years as an apprentice
    burn scar;was got in the fire on the {ship};the scar left by that burn;the fire that scarred {his} hand
    family crest;was the {emblem};the crest of {his} family;the arms that {his} family bears
    gambling losses;stood at {sum};the losses from {his} gambling;what {he} gambled away
place_topic: gate;was painted with the {emblem};the painted gate|rent;was fixed at {sum};the rent that is due
    roof beams;were salvaged from the {ship};the beams of the roof|weathervane;took the form of the {emblem};the vane
    cellar;hid a hoard of {sum};what lies in the cellar|bell;had been taken from the {ship};the ringing of the bell
    great window;showed the {emblem};the glass in the great window|rebuilding;had cost {sum};how it was rebuilt
    founder;had arrived on the {ship};who founded it|flag;carried the {emblem};the flag flown there
object_topic: maker's mark;was the {emblem};the mark of its maker|price;had been {sum};the price once paid
    passage;had been made in the hold of the {ship};its passage by sea|case;was stamped with the {emblem};its old case
    pledge;stood at {sum};the sum it was pledged for|first owner;had been master of the {ship};who owned it first
    underside;was inlaid with the {emblem};what is on the underside|repair;had cost {sum};how it was repaired
look: eyes;were {shade}|hair;was {shade}|voice;was {adj}|birthplace;was a village near {locality}
shade: grey|black|brown|hazel|dark|pale
person_state: whereabouts;was {place}, by the {noun}|whereabouts;was the {adj} end of {place}|health;was {health}
    carries;was the {thing}|money;was down to {digit}{digit} shillings|aim;was to {do} the {thing}
place_state: condition;was {adj} and {adj}|guard;was doubled at the {noun}|trade;was all in the {thing}
object_state: whereabouts;was {place}, under the {noun}|holder;was {a}|condition;was {adj} at one edge
passing_state: {noun} {matter};was left with the {trade} until {time}|{trade}'s {matter};turned on the {thing}
    {adj} {noun};was hidden behind the {thing}|{matter};was to be settled with the {trade} by {time}
health: sound|feverish|bruised about the ribs|lame in one foot|mending|worn out|troubled by a cough|cut on the brow
standing: wary allies|at odds|reconciled|bound by a favour|barely civil|close again|rivals|in each other's pockets
trade: clerk|ferryman|chandler|surgeon|notary|smith|carter|bailiff|pedlar|cook|pilot|weaver|priest|sergeant|broker
    printer|groom|mason|brewer|tailor|warden|courier|glazier|cooper|apothecary|steward|netmaker|locksmith
speech: Curt and dry|Rambling, fond of proverbs|Soft and exact|Loud, with many oaths|Asks and never answers|Formal
mood: uneasy|relieved|bitter|hopeful|ashamed|resolute|weary|afraid|amused|lonely|angry|tender|doubtful|elated
time: dawn|noon|dusk|midnight|first light|supper|late morning|nightfall|the second watch|early evening|the small hours
manner: slowly|at once|without a word|with care|again|in haste|at last|twice|quietly|for a while|roughly|by feel
    too late|unasked|with a frown|out of habit|in silence|gladly|almost idly|with both hands|warily|in the end
thing: {adj} {noun}
adj: old|small|cold|wet|heavy|narrow|broken|empty|long|black|white|dry|thin|worn|low|bare|warm|plain|loose|damp|rough
    faded|crooked|dusty|rusty|torn|greasy|stolen|borrowed|cracked|sodden|frozen|charred|patched|tangled|hollow|brittle
    stiff|clean|muddy|battered|tarred|polished|scorched|mouldy|sagging|splintered|knotted|forgotten|spare|costly|shabby
    sturdy|warped|stained|bleached|dented|ragged|smoky|slippery
noun: door|table|letter|lamp|coat|rope|wall|boat|knife|key|bench|cup|stair|map|purse|window|cart|ledger|candle|sack
    barrel|chain|blanket|bottle|basket|saddle|ladder|shutter|kettle|oar|net|crate|glove|hat|plank|stove|bucket|sail
    hinge|parcel|curtain|hammer|bridle|anchor|apron|awning|bandage|bellows|bolt|bowl|broom|buckle|button|canvas|carpet
    chair|chimney|cloak|comb|cradle|crutch|cushion|desk|drawer|drum|fence|flask|funnel|grate|halter|hammock|harness
    hatch|hook|jar|jug|ladle|lantern|latch|loaf|loom|mallet|mast|mattress|nail|needle|padlock|pail|pillow|pipe|plough
    poker|pulley|pump|rafter|rake|ribbon|rudder|satchel|scarf|shelf|shovel|sieve|sledge|spindle|stool|strap|tiller
    tray|trough|wagon|wheel|ring|sword|shawl|trunk|bell|gate|flag
matter: promise|quarrel|bargain|warning|rumour|debt|oath|errand|verdict|alibi|bribe|truce|claim|theft|summons|wager
    petition|inquest|forgery|blockade|toll|feud|pardon|contract|shortage|mutiny|tithe|lawsuit|election|embargo|audit
    betrothal|confession|desertion|ambush|levy|riot|strike|treaty|warrant
did: took|found|watched|held|moved|opened|left|touched|lifted|dropped|turned|pushed|carried|searched|studied|mended
    hid|sold|wiped|dragged|weighed|kicked|covered|fetched|shook|tied|burned|measured|scraped|traded|guarded|marked
    loosened|rinsed|tested|wrapped|claimed|shifted|tapped|abandoned
do: find|take|keep|move|hide|sell|mend|open|burn|buy|guard|return|search|fetch|steal|trade|weigh|mark|borrow|bury
    deliver|destroy|replace|recover|examine|smuggle|pawn|copy|ransom|share
sentence: {a} {did} the {thing} {manner} and thought about the {matter}.
    {he} {did} the {thing}, then {did} the {noun} {manner}.
    The {thing} lay beside the {thing}, where the {trade} had left it.
    By {time} the {trade} had come to {do} the {thing}, and nobody spoke of the {matter}.
    “We must {do} the {thing} before {time},” said {b}, who looked {mood}.
    “Did the {trade} {do} the {thing}, or was that only part of the {matter}?”
    It was {time} when {he} {did} the {thing} and set it by the {noun}.
    {he} was {mood}, for the {matter} had cost more than the {thing} and the {noun} together.
    Somebody at {place} had tried to {do} the {thing} with the {thing}.
    {b} {did} {object} {manner} and put it down on the {thing}.
    Nothing about the {thing} explained the {matter}, or the {thing}.
    A {trade} went by with the {thing}, calling for someone to {do} the {noun}.
    “I will not {do} the {thing} for any {trade},” {he} said {manner}.
    {his} hand went to the {thing}, but the {thing} was in the way and {he} felt {mood}.
    Beyond the {thing} stood the {thing}, {adj} from years of weather.
    They {did} the {thing} {manner}, as if the {matter} could wait until {time}.
    {a} asked {b} about the {matter}, and was shown the {thing} and the {noun}.
    If the {trade} meant to {do} the {thing}, the {matter} would be known by {time}.
    The smell of the {thing} reminded {a} of the {trade} and the {thing}.
    “Leave the {thing} and {do} the {noun}, or the {matter} is lost.”
    No one had thought to {do} the {thing} since the {matter}, and it had grown {adj}.
    Light fell across the {thing} while the {trade} {did} the {thing}.
    {he} remembered how {his} {kin} {did} the {thing} in the year of the {matter}.
    For all {his} talk of the {matter}, {he} only {did} the {thing} {manner}.
telling: {clause}, and {he} {did} the {thing} {manner}.|{clause}, which left {a} {mood} over the {thing}.
    As the {trade} {did} the {thing}, it came out that {clause}.|{clause}, though the {thing} mattered more by {time}.
statement: {subject}'s {aspect} {value}
copula: was |were
topic_of_person: {his} {aspect}
topic_of_thing: its {aspect}
person_touch: {subject} was questioned about {topic}|{subject} lied to {b} about {topic}
    {subject} had to tell {b} about {topic}|a stranger brought {subject} news of {topic}
thing_touch: {a} asked about {subject} and {topic}|talk turned to {subject} and {topic}
gathering: At {time} {people} met at {places} over {objects}.
and: , | and
naming: {subject} was known to many as {alias}
meeting: {subject} proved to be the {role}
role: {trade} at {place}
role_with: {role}, whose {aspect} {value}
learning: {subject} learned that {news}
news: the {trade} {did} the {thing}|the {matter} was about the {thing}|{b} means to {do} the {thing}
relating: {subject} and {other} were {value}
relation: {standing} since the {matter} over the {noun}
dying: {subject} died at {place} of a sudden fever
event: {a} and {b} {did} the {thing} to settle the {matter}|{a} refused to {do} the {thing} for the {trade}
    {b} pressed {a} about the {matter} and the {thing}|the {trade} caught {a} trying to {do} the {thing}
place_event: {a} reached {subject} and {did} the {thing}|the {matter} took {a} to {subject} to {do} the {thing}
object_event: {a} {did} {subject} beside the {thing}|{b} offered to {do} {subject} in return for the {thing}
stop: .
when: Day {day}, {time}
feeling: {a} is {mood} and {mood}.
thread: the {noun} {matter}|the {trade}'s {matter}|the {matter} at {locality}
thread_note: {a} had yet to {do} the {thing}|it now hung on the {trade} and the {thing}
thread_end: it ended when {a} {did} the {thing}
threading: as for {subject}, {value}
title: the {thing}|the {trade}'s {matter}|the {noun} and the {noun}
opening: {time} at {place}, through the eyes of {a}, who has come to {do} the {thing}.
change: {a} gains the {thing}, but the {matter} is now harder to escape.
closing: {time} at {place}, where {a} holds the {thing} and is {mood}.
hook: who sent the {trade} to {do} the {thing}?|the {thing} is gone by {time}.
setting: {time}, {place}, with {a} and {b}
obstacle: the {trade} wants to {do} the {thing} first
turn: the {thing} shows that the {matter} is not what it seemed
subtext: {a} is {mood} and hides it
must_not: the truth about the {trade}'s {matter} may not come out
skip: the business with the {thing}
lead_role: {trade} from {locality}, aged 3{digit}
want: to be free of the {matter} and {do} the {thing}
flaw: turns {mood} whenever the {matter} is raised
sample: I would sooner {do} the {thing} than hear of the {matter} again.
"""
