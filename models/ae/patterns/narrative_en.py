"""How English histories describe a symptom without naming it, by concept. RE2 syntax; `~` is up to three words."""

_HIS = "(?:his|her|their|my|the)"
_HIM = "(?:him|her|them|me)"
_HE = "(?:he|she|they)"
_SELF = "(?:him|her|them)sel(?:f|ves)"
_CANNOT = (
    r"(?:can ?not|can't|could not|couldn't|unable to|(?:can |could )?no longer|fail(?:s|ed|ing)? to|struggl\w+ to"
    r"|(?:can|could) (?:barely|hardly|scarcely)|not (?:been )?able to|inability to|(?:trouble|difficulty))"
)
_DOES_NOT = f"(?:{_CANNOT}|(?:does|did|do|would|will) not|(?:does|did|do|would|wo)n't|stopped)"
_IS = (
    r"(?:(?:is|was|are|were|has|have|had|been|became|become|becomes|went|gone|seems?|seemed|felt|feels|kept|keeps?"
    r"|began|begun|started|would|will|to|got|now|also|all|then|still|very|much|so|\w+ly) ){0,4}"
)
_BELIEVES = (
    r"(?:believ\w+|decided|belief|convinced|conviction|insist\w+|claim\w+|announc\w+|declar\w+|certain|sure"
    r"|think(?:s|ing)?"
    r"|thought|says?|said|saying|fear\w*|suspect\w+|tell\w* \w+|told \w+)"
)
_KIN = (
    r"(?:wife|husband|partner|mother|father|parents|son|daughter|sister|brother|family|neighbou?rs?|nurses?|staff"
    r"|carers?|colleagues?|co-?workers?|friends?|teachers?|strangers?|paramedics?|police\w*|children|people|\w+mates?)"
)
_APPARITIONS = (
    r"(?:insects|bugs|spiders|snakes|rats|mice|ants|worms|animals|cats|dogs|ghosts|demons|angels|monsters|shadows"
    r"|figures|faces|strangers|intruders|children|men|soldiers|people)"
)
_LIMB = r"(?:arms?|legs?|hands?|limbs?|feet|foot|fingers|toes|shoulders?|body|trunk|neck|side|extremities)"
_FACE = r"(?:face|mouth|lips?|tongue|jaw|cheek)"
_HEAD = r"(?:head|forehead|temples?|skull|occiput|scalp)"
_ACHE = r"(?:pains?|ach(?:e|es|ed|ing)|throb\w*|pound\w+|hurt\w*|splitting|bursting|hammering|sore|painful)"
_TIMES = (
    r"(?:again and again|over and over|repeatedly|(?:\w+|a dozen) times|twice|every (?:few|\w+) minutes|all day"
    r"|endlessly|within minutes|minutes later)"
)
_WAKE = r"(?:wake|waken|woken|awaken|awakened|rouse|roused|arouse|aroused|(?:keep|kept|stay) (?:him |her )?awake)"
_DEGREES = r"(?:℃|[°º] ?c?|c\b|degrees|celsius)"
_HOT = r"(?:37\.[89]|(?:3[89]|4[0-2])(?:\.\d)?)"
_HOT_F = r"(?:10[0-7](?:\.\d)?)"

NARRATIVE = {
    "delusion": [
        rf"{_BELIEVES} (?:that )?~~(?:god|jesus|satan|government|police|spies|cia|fbi|mafia|tampered|drugged"
        r"|contaminated|hacked|wired|cursed|witch\w*|demons?|evil|rotting|robots?|actors|clones?|famous|president"
        rf"|against {_HIM}|after {_HIM}|about {_HIM}|not (?:really |real|{_HIS} (?:real|own))"
        r"|being (?:\w+ )?(?:watched|followed|filmed|recorded|monitored|controlled|held))",
        r"(?:government|police|spies|neighbou?rs|strangers|people|someone|staff|nurses|they) "
        r"(?:is|are|was|were|had been|have been) (?:listening|spying|plotting|tracking|bugging|poisoning|out to get"
        rf"|after {_HIM})",
        r"(?:bec[ao]mes?|grew|grown|is|was) (?:\w+ly )?convinced|(?:chosen|picked|sent|messages?) (?:by|from) god"
        r"|preach\w+|(?:suspicion|suspiciousness)(?:,| and)|mistrust\w*|distrust\w*",
        rf"{_BELIEVES} (?:that )?~~(?:poison\w*|spying|spied|plot\w+|bugged|tapped|impost[eo]rs?|replaced by|possessed"
        r"|cameras|microphones|(?:steal\w*|stolen|stole)|coded|(?:secret|special) (?:messages|powers|mission)"
        rf"|controll\w+ {_HIS}"
        rf"|(?:follow|watch|film|track|stalk)(?:ing {_HIM}|ed by)|(?:kill|harm|hurt|kidnap|murder|get) {_HIM}"
        r"|an affair|unfaithful"
        rf"|read\w* {_HIS} (?:mind|thoughts)|chosen|prophet|messiah|already dead|aliens|the devil|conspir\w+"
        r"|(?:im)?planted|implant\w*|intruders)",
        r"accus(?:es|ed|ing) ~of|(?:false|fixed|bizarre|strange|odd|persecutory|grandiose) (?:beliefs?|ideas)"
        r"|grandios\w+",
        rf"(?:radio|television|tv) ~(?:sending|talking|speaking|giving) (?:to )?{_HIM}|barricad\w+",
        rf"(?:became|become|grew|grown|increasingly|very|deeply) suspicious|suspicious of {_HIS} {_KIN}",
    ],
    "hallucination": [
        r"(?:who|that|which) (?:is|are|was|were)(?: not|n't) (?:really |actually )?(?:there|in the room|real)"
        r"|(?:nobody|no one) (?:is|was) there|visions|thin air|empty (?:room|chair|corner)",
        rf"(?:see|sees|saw|seeing|describ\w+|watch\w+|point\w* (?:at|to)|swat\w* at|pick\w* at) ~{_APPARITIONS} ~"
        r"(?:crawl\w+|wall|walls"
        r"|ceiling|room|bed|bedroom|curtains|corner|skin|garden|house|ward|sheets)",
        r"(?:not|n't) (?:really |actually )?there\b(?:[.,;]| and)|(?:nobody|no one|no-one) else "
        r"(?:can|could|sees|saw|hears|heard)",
        r"(?:hear\w*|answer\w*|(?:talk|argu|shout|whisper)\w* (?:back )?(?:to|with|at)) ~"
        r"(?:voices|a voice|an empty (?:room|chair)|the walls?)",
        r"(?:invisible|unseen|imaginary|non-?existent) \w+|voices? (?:that|comment\w+|command\w+|whisper\w+|order\w+"
        rf"|insult\w+|tell\w*|told|in {_HIS})",
        r"(?:talk|speak|spoke|chat|convers|see|saw)\w* ~(?:dead|late|deceased) "
        r"(?:wife|husband|mother|father|sister|brother|relatives?)",
    ],
    "abnormal behavior": [
        r"(?:odd|strange|bizarre|peculiar|weird) (?:things|remarks|statements|rituals|ways|thoughts|talk|conduct)"
        r"|naked|shoplift\w+|smear\w+ fa?eces|reckless\w*|tactless|hoard\w+",
        r"(?:bec[ao]mes?|turn\w+|grew|grown|increasingly|been|unusually) (?:\w+ly )?(?:\w+(?:,| and) )?"
        r"(?:rude|odd|strange|bizarre|erratic|childish|childlike|moody|angry|argumentative|frightened|scared|afraid"
        r"|panicky|indifferent|obsessed|giddy|wild|abusive|violent|aggressive|unmanageable)",
        r"(?:hid|hides|hiding) (?:under|in|behind)|terror|(?:tore|tear\w+|pull\w+|took|taking"
        rf"|ripp\w+) off {_HIS} clothes",
        rf"(?:behaviou?r|conduct|manner) {_IS}(?:chang\w+|odd|strange|bizarre|erratic|abnormal|altered|childlike"
        r"|childish|inappropriate)",
        r"(?:behav|act)(?:e|es|s|ed|ing) ~(?:odd(?:ly)?|strange(?:ly)?|bizarre(?:ly)?|erratic(?:ally)?|inappropriately"
        r"|irrationally|like a child)",
        r"(?:undress\w*|strip\w*|naked|urinat\w+) ~(?:public|street|road|supermarket|shop|office|garden|corridor)"
        r"|(?:ran|run\w*|walk\w*|wander\w*) ~naked",
        r"(?:gave|giv\w+) away ~(?:savings|money|possessions|belongings)|spending sprees?"
        r"|(?:spen[dt]\w*|gambl\w+) ~(?:savings|recklessly|wildly|thousands)",
        r"(?:sectioned|psychiatric (?:ward|unit|hospital|admission)|(?:lewd|crude|obscene|sexual) "
        r"(?:remarks|comments|jokes|advances))",
        r"(?:pray\w+|sing\w+|preach\w+|danc\w+|pac\w+|clean\w+) ~(?:all night|through the night|for hours|incessantly)",
    ],
    "personality change": [
        rf"(?:personality|character|temperament|temper|mood) {_IS}(?:chang\w+|altered|different|swung|swings?"
        r"|shift\w*)",
        rf"(?:chang\w+|shift|alteration) (?:in|of) (?:{_HIS} )?(?:personality|character|temperament|mood|behaviou?r)",
        r"(?:different|another|changed) (?:person|man|woman|child|boy|girl)\b(?:[.,;:]| and| since| over)"
        rf"|unlike {_SELF}|uncharacteristic\w*",
    ],
    "aggression": [
        rf"(?:fl[iey]\w+) (?:off the handle|into a)|(?:los\w+) {_HIS} temper"
        rf"|(?:thr[eo]w\w*|hurl\w+) ~at (?:{_HIS} )?{_KIN}",
        r"(?:hit|hits|hitting|bit|bites|biting|(?:punch|kick|slap|scratch|attack|threaten|shov|assault|insult)"
        r"(?:e?s|ed|ing)|struck"
        rf"|(?:swear\w*|swore|spit\w*|spat|scream\w*|shout\w*|snap\w*|curs\w+|yell\w*) at) (?:{_HIS} |an? |two )?"
        rf"(?:\w+ )?{_KIN}",
        r"(?:smash\w+|thr[eo]w\w*|hurl\w+) (?:\w+ )?(?:plates|crockery|dishes|chairs?|furniture|windows?|food"
        r"|television)",
        r"rages?|tantrums?|outbursts?|swearing|foul-mouthed|(?:bad|ill|quick)-tempered|picking fights"
        r"|(?:had to be|was) restrained",
    ],
    "emotional lability": [
        r"(?:laugh|giggl|cry|cri|weep|wept|sob|scream)\w* ~(?:no (?:\w+ )?reason|without (?:\w+ )?(?:reason|cause)"
        r"|uncontrollably|inappropriately|at nothing)",
        r"(?:laugh|giggl)\w* ~(?:and|then|to|or) (?:cry|cri|weep|sob|tears)\w*"
        r"|(?:cry|cri|weep|sob|tears)\w* ~(?:and|then|to) (?:laugh|giggl)\w*",
    ],
    "mania": [r"(?:talk|speak)\w* (?:non-?stop|incessantly|constantly|without (?:pause|stopping))|racing thoughts"],
    "social withdrawal": [
        rf"(?:lock|shut)\w* {_SELF} (?:in|away)|withdr[ae]w\w* from|lost (?:all )?interest in (?:everything|{_HIS})"
    ],
    "short-term memory impairment": [
        rf"(?:{_DOES_NOT} (?:say|tell \w+|name|repeat)|not|no idea) (?:what|who|whether) ~~"
        r"(?:breakfast|lunch|dinner|this morning|yesterday|earlier|just|visited|eaten|ago)",
        r"(?:as if|as though) ~~(?:new|never|not (?:seen|heard|been told))"
        rf"|(?:vanish|slip|fade|go|gone|went)\w* (?:from|out of) {_HIS} (?:mind|head|memory)|sticky notes"
        r"|written reminders|los\w+ the thread",
        rf"(?:unaware|not know\w*|no idea|den\w+) (?:that )?(?:{_HE} (?:has|had)|having) (?:already|just)"
        rf"|(?:gone|lost|forgotten) (?:with)?in (?:a few )?minutes|repeat\w* {_SELF}"
        r"|same (?:few )?(?:questions?|stor(?:y|ies)|conversation)",
        rf"{_DOES_NOT} (?:remember|recall|retain) (?:what|anything|things|new|recent|being|having|that|{_HIS}|from)",
        rf"(?:{_CANNOT}|hardly|barely) (?:\w+ )?(?:remember|recall|retain|recollect|memori[sz]|hold on to|keep track"
        r"|lay down)\w*",
        r"(?:no|little) (?:memory|recollection|recall) (?:of|for)|(?:remember|recall|retain)\w* "
        r"(?:nothing|none|(?:only )?(?:0|1|zero|one) ?(?:of|out of|/))",
        r"forg[eo]t(?:s|ting|ten)? (?:that|what|where|who|why|whether|having|names|visit\w*|every\w+|things|meals|it"
        r"|them|an?|his|her|the"
        r"|conversations?|appointments?|recent|new|within|by|almost|whole|he|she)"
        r"|(?:is|are|was|were) (?:\w+ )?forgotten|forgetting",
        r"(?:ask|tell|told|phon|ring|rang|call|repeat|read|buy|bought|pay|paid)\w* ~~(?:the )?same (?:\w+ ){0,2}"
        r"(?:questions?|things?|story|stories|news|bills?|page)",
        rf"ask\w* ~~{_TIMES}|(?:keeps?|kept|repeatedly) ask\w* (?:\w+ )?(?:what|where|when|why|who|whether|if)",
        r"nothing (?:new )?(?:sticks|stuck|stays|registers)|(?:as if|as though) ~(?:first time|never met)"
        r"|re-?introduc\w+",
        rf"(?:memory|recall) (?:for (?:\w+ ){{1,2}})?{_IS}(?:poor|bad|worse\w*|fail\w+|impaired|slipp\w+|declin\w+"
        r"|deteriorat\w+|patchy|gone|going|unreliable|terrible|affected|reduced)",
        rf"(?:gaps?|lapses?|loss|problems?|trouble|decline|holes|difficult\w+) (?:in|of|with) (?:{_HIS} )?"
        r"(?:[\w-]+ )?memory|memory (?:laps|gap|slip|fail|chang)\w+",
        r"(?:leav\w+|left) the (?:stove|gas|cooker|oven|hob|taps?) (?:on|running|burning)"
        r"|(?:los\w+|lost) track of (?:conversations|what|recent)",
        r"(?:tablets|pills|medication|breakfast|lunch|dinner|bills?) twice\b(?:[.,;]| over| because| and)"
        r"|misplac(?:es|ing)",
    ],
    "reduced consciousness": [
        r"(?:deteriorat|declin|fall|drop|reduction|decrease)\w* (?:in|of) (?:his |her )?"
        r"(?:sensorium|consciousness|conscious level|alertness)",
        rf"(?:nobody|no one|nothing) (?:can|could|would) {_WAKE}|(?:deep|heavy) sleep|{_CANNOT} keep {_HIS} eyes open"
        r"|(?:get|got|gives?|gave|manag\w+) (?:only|no more than) an? (?:groan|grunt|moan)",
        r"(?:takes?|took|need\w*|requir\w+) (?:\w+ ){0,2}(?:shaking|shouting|stimulation|prodding|pinch) to"
        r"|(?:be|been|being|when|unless|if) (?:\w+ly )?(?:shaken|pinched|prodded|roused)|intubated for airway"
        r"|(?:less|barely|hardly|not fully) (?:alert|awake|conscious)",
        rf"(?:{_CANNOT}|(?:hard|harder|difficult|impossible|slow)(?: and harder)? to) (?:be |fully |properly )*{_WAKE}",
        rf"(?:open\w* (?:{_HIS} )?eyes|eyes open\w*|(?:respond|rous|wak|woke|stir|groan|moan|grunt|react|withdraw"
        r"|locali[sz])\w*) (?:\w+ )?only (?:briefly|to|when|with|after|if|on)",
        rf"only (?:open\w* (?:{_HIS} )?eyes|(?:respond|rous|wak|stir|groan|moan|grunt|react)\w*) "
        r"(?:briefly|to|when|with|after|if)",
        r"(?:open\w* (?:his |her )?eyes|groan\w*|moan\w*|withdraw\w*|respon\w+|rous\w+) to "
        r"(?:pain|a? ?pinch|sternal|loud|shout\w+|shak\w+)|sternal rub",
        rf"(?:{_DOES_NOT}|no|barely|hardly) (?:respon\w+|react\w*|stir\w*|answer\w*) ~"
        r"(?:voice|name|pain|shak\w+|shaken|shout\w+|called|pinch\w*|spoken)",
        rf"(?:level of (?:consciousness|alertness)|conscious(?:ness| level)|alertness|sensorium) {_IS}"
        r"(?:fell|fall\w*|dropp\w+|declin\w+|deteriorat\w+|reduced|impaired|clouded|depressed|fluctuat\w+|decreas\w+)",
        r"gcs(?: score)?(?: of| was| is| fell to| dropped to|:|=)? ?(?:[3-9]|1[0-3])"
        r"|glasgow coma (?:scale|score)(?: score)?(?: of| was| is|:)? (?:[3-9]|1[0-3])",
        rf"{_DOES_NOT} (?:open\w* {_HIS} eyes|wake|waking|regain\w* consciousness|come round)"
        r"|(?:not|never) (?:\w+ )?(?:woken|woke|regained consciousness|come round)",
    ],
    "somnolence": [
        r"(?:drift|doz|nod|drop|fall|fell|slip|sink|sank|laps)\w* (?:straight |right |back )*"
        r"(?:off|asleep|to sleep|into sleep) ~(?:mid|again|between|during|while|unless|as soon|when\w*|in the middle)",
        r"(?:drift|slip|sink|sank|laps|fall|fell)\w* (?:straight |right )?back (?:to|into) sleep"
        r"|(?:sleepier|drowsier|groggy|obtund\w+|half[ -]asleep)",
        r"(?:sleep\w*|slept|asleep) (?:for |up to |almost |nearly |about )*"
        r"(?:(?:1[4-9]|2\d|sixteen|eighteen|twenty) hours|(?:a)?round the clock|more and more"
        r"|(?:most|much|all) (?:of )?the (?:day|time)|all day|through meals)",
    ],
    "seizure": [
        r"(?:dropp\w+|fell|falls?|collaps\w+) ~~(?:and|then) (?:shook|shak\w+|jerk\w+|stiffen\w+)"
        r"|(?:episodes?|spells?|attacks?|minutes?|seconds) of (?:\w+ )?"
        r"(?:unresponsiveness|staring|stiffening|lost awareness)",
        r"convuls\w+|seized|(?:a|another|first|second|third|two|three|four|several|further|\w+i[sz]ed) fits?\b"
        r"(?:[.,;]| at| in| on| last\w*| this| today| yesterday| while| with| during)",
        rf"(?:{_LIMB}|{_FACE}) {_IS}(?:jerk|twitch|shak|shook|beat)\w* rhythmically"
        r"|rhythmic(?:al(?:ly)?)? ~(?:jerk|twitch|shak)\w*",
        r"(?:stiff|rigid)\w*,? ~~(?:and|then|before|followed by) ~(?:jerk\w*|shook|shak\w+|thrash\w+)"
        r"|(?:started|began|was|been) fitting",
        r"(?:jerk|twitch)\w* ~(?:spread|march)\w* (?:to|up|down)|(?:all four limbs|whole body) (?:\w+ )?"
        r"(?:jerk\w*|shook)",
    ],
    "faciobrachial dystonic seizure": [
        rf"(?:arm|hand) ~~(?:and|with|while|as) ~~(?:{_FACE}|grimac\w+) ?~\w*,? ~"
        r"(?:a second|seconds?|times (?:a|an|per|each) (?:day|hour))",
        rf"(?:{_FACE}|grimac\w+) ~(?:and|with|while|as) ~(?:arm|hand) ~~~"
        r"(?:seconds?|times (?:a|an|per|each) (?:day|hour)|times daily)",
        rf"(?:arm|hand) ~(?:and|with|while|as) ~(?:{_FACE}|grimac\w+) ~~~"
        r"(?:seconds?|times (?:a|an|per|each) (?:day|hour)|times daily)",
    ],
    "refractory seizures": [
        r"(?:seizures?|fits|convulsions?|status epilepticus) ~~(?:despite|(?:refractory|resistant|unresponsive) to) ~"
        r"(?:two|three|four|[2-5]|multiple|several|\w+ and \w+(?:am|ate|oin|ide|ine|tal))"
    ],
    "staring spell": [r"star(?:es|ed|ing)|(?:goes|went|going) (?:blank|vacant)|(?:blank|vacant) (?:spells?|episodes?)"],
    "eye rolling": [rf"eyes {_IS}(?:roll|deviat|turn)\w+|roll\w+ (?:back )?(?:of )?{_HIS} eyes"],
    "foaming at the mouth": [r"(?:foam|froth)(?:s|ed|ing)"],
    "tongue biting": [rf"(?:bit|bitten|bites|biting) (?:the side of )?(?:{_HIS} )?tongue"],
    "myoclonus": [r"jerk(?:s|ed|ing)|twitch(?:es|ed|ing)|to (?:jerk|twitch)|thrash(?:es|ed)"],
    "tremor": [rf"{_LIMB} {_IS}(?:shakes?|shook|trembl\w+)|shaky hands"],
    "orofacial dyskinesia": [
        r"(?:jaw|teeth) grind\w*|tongue ~in and out",
        rf"{_FACE} {_IS}(?:(?:chew|writh|twist|purs|smack|pout|dart|thrust|contort|grimac|pucker)\w*"
        r"|(?:mov|work)\w+ (?:constantly|continu\w+|by itself|on (?:its|their) own))",
        r"(?:chew\w*|munch\w*) ~(?:nothing|empty mouth|constantly|continu\w+|ceaselessly)|(?:pull|mak)\w+ faces"
        r"|grimac(?:es|ed)",
        rf"(?:smack|purs|pucker|pok|thrust|protrud|dart|stick)\w* (?:out )?(?:of )?{_HIS} (?:lips|tongue)"
        rf"|movements? (?:of|around) {_HIS} (?:\w+ and )?{_FACE}",
    ],
    "involuntary movements": [
        rf"(?:neck|head|trunk|back) {_IS}(?:pull|twist|wrench|arch)\w* (?:\w+ly )?(?:to one side|backwards?|sideways)"
        rf"|wriggl\w+|(?:shock-like|sudden) jolts?|jolts of|without {_HIS} (?:meaning|wanting|intending)",
        rf"{_LIMB} {_IS}(?:writh|twist|flail|fling|wriggl|squirm|danc|pedal|cycl|fidget|arch|contort|postur)\w*",
        rf"{_LIMB} ~(?:(?:on|of) (?:its|their) own|by (?:itself|themselves)|involuntarily|uncontrollably"
        rf"|against {_HIS} will)",
        rf"(?:movements?|motions?) ~{_HE} {_CANNOT} (?:control|stop|suppress)"
        rf"|{_CANNOT} (?:keep|hold) {_HIS} (?:\w+ and )?{_LIMB} still",
        r"(?:involuntary|unwanted|unintended|dance-?like|dancing|piano-playing|cycling|pedall?ing|twisting|flinging"
        r"|restless|repetitive) (?:\w+ ){0,2}(?:mov|motion|postur|jerk|twitch|spasm)\w*",
        rf"(?:twist|fling|flail|arch|wring)ing (?:of )?{_HIS} (?:\w+ )?(?:{_LIMB}|back)|writhe[sd]?|athetosis|athetoid"
        r"|\w*ballism\w*|oculogyric|(?:strange|odd|abnormal|twisted|contorted) postur\w+",
    ],
    "fever": [
        r"(?:thermometer|temperatures?|temp|readings?) ~~(?:3[89]\.\d|40\.\d|10[1-5]\.\d)"
        r"|(?:was|been|ran|running) (?:very )?hot\b(?:[.,;]| all| and| for| since| at)",
        rf"{_HOT} ?{_DEGREES}|{_HOT_F} ?(?:℉|[°º] ?f|f\b|degrees)",
        r"(?:temp\w*|thermometer|tmax|t)(?:[ :=]|of|was|is|to|up|at|reached|read|showed|rose|peak\w*|as|high|around"
        rf"|has|been){{1,12}}(?:{_HOT}|{_HOT_F})",
        r"(?:ran|runs?|running|spiked|spiking) (?:a )?temperatures?|(?:had|has|with|developed) "
        r"(?:a temperature\b(?:[.,;]| and| for| since)|temperatures)",
        r"hot and (?:cold|shivery|sweaty|flushed)|(?:burning|boiling|roasting) (?:hot|up)|hot to the touch",
    ],
    "headache": [
        rf"(?:vi[cs]e|band|hammer\w*|drill\w*|axe) (?:\w+ )?(?:around|round|on|in|inside|through) {_HIS} {_HEAD}"
        rf"|(?:clutch|hold|held|grip)\w* {_HIS} head ~(?:pain|agony|cr[iy]\w+|moan\w+)",
        rf"{_HEAD} {_IS}(?:{_ACHE}|killing|(?:like|as if|as though) it (?:would|will|might|was) "
        r"(?:burst|explod|split)\w*)",
        rf"(?:{_ACHE}|pressure|band|tightness) (?:\w+ )?(?:in|over|across|at|around|round|behind|through|inside|of) ~"
        rf"(?:{_HEAD}|crown)",
        rf"{_ACHE} behind (?:\w+ ){{0,2}}eyes?|(?:aching|bad|painful|thumping|bursting) head"
        r"|(?:frontal|occipital|temporal|retro-?orbital) (?:pain|ache|throbbing)",
    ],
    "reduced speech": [
        rf"{_DOES_NOT} (?:speak|talk)(?:ing)?|(?:speech|talk) {_IS}(?:dwindl|reduc|sparse|dried up|stopp|declin"
        r"|deteriorat)\w*|(?:only|to|in) single words|monosyllab\w+"
    ],
    "dysautonomia": [
        rf"(?:blood pressure|heart rate|pulse|bp) (?:and (?:\w+ ){{1,2}})?{_IS}"
        r"(?:swing\w*|swung|fluctuat\w+|labile|unstable)",
        r"(?:swings?|fluctuations?|surges?) (?:in|of) (?:blood pressure|heart rate|pulse)"
        r"|autonomic (?:instability|storm\w*|dysfunction)",
    ],
    "flu-like symptoms": [
        r"(?:a|head|common|bad|heavy) cold\b(?:[.,;]| and| with| two| a)|(?:viral|flu-?like) (?:prodrome|illness)"
        r"|coryza\w*"
    ],
    "catatonia": [
        r"(?:frozen|freez\w+|motionless|(?:one|same|odd|fixed) (?:posture|position|pose)s?) ~~for hours",
    ],
    "stiffness": [
        r"clench\w+ (?:his |her )?(?:teeth|jaw)|(?:teeth|jaw) clench\w+|stiffen\w+|stiff as"
        r"|(?:went|goes|going|turn\w+|found \w+) (?:stiff|rigid)",
    ],
    "aura": [
        r"rising (?:\w+ )?(?:feeling|sensation)|smell of (?:burn\w+|rubber)"
        r"|(?:head|neck) (?:and eyes )?(?:turn|deviat)\w+ (?:forcibly )?to",
    ],
    "automatism": [
        r"fumbl\w+|pluck\w+ at",
    ],
}
