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
    r"(?:believ\w+|belief|convinced|conviction|insist\w+|claim\w+|announc\w+|declar\w+|certain|sure|think(?:s|ing)?"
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
        rf"{_BELIEVES} (?:that )?~~(?:god|jesus|satan|government|police|spies|cia|fbi|mafia|tampered|drugged|contaminated|hacked|wired|cursed|witch\w*|demons?|evil|rotting|robots?|actors|clones?|famous|president|against {_HIM}|after {_HIM}|about {_HIM}|not (?:really |real|{_HIS} (?:real|own))|being (?:\w+ )?(?:watched|followed|filmed|recorded|monitored|controlled|held))",
        rf"(?:government|police|spies|neighbou?rs|strangers|people|someone|staff|nurses|they) (?:is|are|was|were|had been|have been) (?:listening|spying|plotting|tracking|bugging|poisoning|out to get|after {_HIM})",
        r"(?:bec[ao]mes?|grew|grown|is|was) (?:\w+ly )?convinced|(?:chosen|picked|sent|messages?) (?:by|from) god|preach\w+|mistrust\w*|distrust\w*",
        rf"{_BELIEVES} (?:that )?~~(?:poison\w*|spying|spied|plot\w+|bugged|tapped|impost[eo]rs?|replaced by|possessed"
        rf"|cameras|microphones|(?:steal\w*|stolen|stole)|coded|(?:secret|special) (?:messages|powers|mission)|controll\w+ {_HIS}"
        rf"|(?:follow|watch|film|track|stalk)(?:ing {_HIM}|ed by)|(?:kill|harm|hurt|kidnap|murder|get) {_HIM}|an affair|unfaithful"
        rf"|read\w* {_HIS} (?:mind|thoughts)|chosen|prophet|messiah|already dead|aliens|the devil|conspir\w+|implant\w*)",
        r"accus(?:es|ed|ing) ~of|(?:false|fixed|bizarre|strange|odd|persecutory|grandiose) (?:beliefs?|ideas)|grandios\w+",
        rf"(?:radio|television|tv) ~(?:sending|talking|speaking|giving) (?:to )?{_HIM}|barricad\w+",
        rf"(?:became|become|grew|grown|increasingly|very|deeply) suspicious|suspicious of {_HIS} {_KIN}",
    ],
    "hallucination": [
        r"(?:who|that|which) (?:is|are|was|were)(?: not|n't) (?:really |actually )?(?:there|in the room|present|real)|(?:nobody|no one) (?:is|was) there|visions|thin air|empty (?:room|chair|corner)",
        rf"(?:see|sees|saw|seeing|describ\w+|watch\w+|point\w* (?:at|to)|swat\w* at|pick\w* at) ~{_APPARITIONS} ~(?:crawl\w+|wall|walls"
        r"|ceiling|room|bed|bedroom|curtains|corner|skin|garden|house|ward|sheets)",
        r"(?:not|n't) (?:really |actually )?there\b(?:[.,;]| and)|(?:nobody|no one|no-one) else (?:can|could|sees|saw|hears|heard)",
        r"(?:hear\w*|answer\w*|(?:talk|argu|shout|whisper)\w* (?:back )?(?:to|with|at)) ~(?:voices|a voice|an empty (?:room|chair)|the walls?)",
        rf"(?:invisible|unseen|imaginary|non-?existent) \w+|voices? (?:that|comment\w+|command\w+|whisper\w+|order\w+|insult\w+|tell\w*|told|in {_HIS})",
        r"(?:talk|speak|spoke|chat|convers|see|saw)\w* ~(?:dead|late|deceased) (?:wife|husband|mother|father|sister|brother|relatives?)",
    ],
    "abnormal behavior": [
        r"(?:odd|strange|bizarre|peculiar|weird) (?:things|remarks|statements|rituals|ways|thoughts|talk|conduct)|naked|shoplift\w+|smear\w+ fa?eces|reckless\w*|tactless|hoard\w+",
        rf"(?:bec[ao]mes?|turn\w+|grew|grown|increasingly|been|unusually) (?:\w+ly )?(?:\w+(?:,| and) )?(?:rude|odd|strange|bizarre|erratic|childish|childlike|moody|angry|argumentative|frightened|scared|afraid|panicky|indifferent|obsessed|giddy|wild|abusive|violent|aggressive|unmanageable)",
        rf"(?:hid|hides|hiding) (?:under|in|behind)|terror|(?:tore|tear\w+|pull\w+|took|taking|ripp\w+) off {_HIS} clothes",
        rf"(?:behaviou?r|conduct|manner) {_IS}(?:chang\w+|odd|strange|bizarre|erratic|abnormal|altered|childlike|childish|inappropriate)",
        r"(?:behav|act)(?:e|es|s|ed|ing) ~(?:odd(?:ly)?|strange(?:ly)?|bizarre(?:ly)?|erratic(?:ally)?|inappropriately|irrationally|like a child)",
        rf"(?:undress\w*|strip\w*|naked|urinat\w+) ~(?:public|street|road|supermarket|shop|office|garden|corridor)|(?:ran|run\w*|walk\w*|wander\w*) ~naked",
        rf"(?:gave|giv\w+) away ~(?:savings|money|possessions|belongings)|spending sprees?|(?:spen[dt]\w*|gambl\w+) ~(?:savings|recklessly|wildly|thousands)",
        r"(?:sectioned|psychiatric (?:ward|unit|hospital|admission)|(?:lewd|crude|obscene|sexual) (?:remarks|comments|jokes|advances))",
        r"(?:pray\w+|sing\w+|preach\w+|danc\w+|pac\w+|clean\w+) ~(?:all night|through the night|for hours|incessantly)",
    ],
    "personality change": [
        rf"(?:personality|character|temperament|temper|mood) {_IS}(?:chang\w+|altered|different|swung|swings?|shift\w*)",
        rf"(?:chang\w+|shift|alteration) (?:in|of) (?:{_HIS} )?(?:personality|character|temperament|mood|behaviou?r)",
        rf"(?:different|another|changed) (?:person|man|woman|child|boy|girl)\b(?:[.,;:]| and| since| over)|unlike {_SELF}|uncharacteristic\w*",
    ],
    "aggression": [
        rf"(?:fl[iey]\w+) (?:off the handle|into a)|(?:los\w+) {_HIS} temper|(?:thr[eo]w\w*|hurl\w+) ~at (?:{_HIS} )?{_KIN}",
        rf"(?:hit|hits|hitting|bit|bites|biting|(?:punch|kick|slap|scratch|attack|threaten|shov|assault|insult)(?:e?s|ed|ing)|struck"
        rf"|(?:swear\w*|swore|spit\w*|spat|scream\w*|shout\w*|snap\w*|curs\w+|yell\w*) at) (?:{_HIS} |an? |two )?(?:\w+ )?{_KIN}",
        r"(?:smash\w+|thr[eo]w\w*|hurl\w+) (?:\w+ )?(?:plates|crockery|dishes|chairs?|furniture|windows?|food|television)",
        r"rages?|tantrums?|outbursts?|swearing|foul-mouthed|(?:bad|ill|quick)-tempered|picking fights|(?:had to be|was) restrained",
    ],
    "emotional lability": [
        r"(?:laugh|giggl|cry|cri|weep|wept|sob|scream)\w* ~(?:no (?:\w+ )?reason|without (?:\w+ )?(?:reason|cause)|uncontrollably|inappropriately|at nothing)",
        r"(?:laugh|giggl)\w* ~(?:and|then|to|or) (?:cry|cri|weep|sob|tears)\w*|(?:cry|cri|weep|sob|tears)\w* ~(?:and|then|to) (?:laugh|giggl)\w*",
    ],
    "mania": [r"(?:talk|speak)\w* (?:non-?stop|incessantly|constantly|without (?:pause|stopping))|racing thoughts"],
    "social withdrawal": [
        rf"(?:lock|shut)\w* {_SELF} (?:in|away)|withdr[ae]w\w* from|lost (?:all )?interest in (?:everything|{_HIS})"
    ],
    "short-term memory impairment": [
        rf"(?:{_DOES_NOT} (?:say|tell \w+|name|repeat)|not|no idea) (?:what|who|whether) ~~(?:breakfast|lunch|dinner|this morning|yesterday|earlier|just|visited|eaten|ago)",
        rf"(?:as if|as though) ~~(?:new|never|not (?:seen|heard|been told))|(?:vanish|slip|fade|go|gone|went)\w* (?:from|out of) {_HIS} (?:mind|head|memory)|sticky notes|written reminders|los\w+ the thread",
        rf"(?:unaware|not know\w*|no idea|den\w+) (?:that )?(?:{_HE} (?:has|had)|having) (?:already|just)|(?:gone|lost|forgotten) (?:with)?in (?:a few )?minutes|repeat\w* {_SELF}|same (?:few )?(?:questions?|stor(?:y|ies)|conversation)",
        rf"(?:{_DOES_NOT}|hardly|barely) (?:\w+ )?(?:remember|recall|retain|recollect|memori[sz]|hold on to|keep track|lay down)\w*",
        r"(?:no|little) (?:memory|recollection|recall) (?:of|for)|(?:remember|recall|retain)\w* (?:nothing|none|(?:only )?(?:0|1|zero|one) ?(?:of|out of|/))",
        r"forg[eo]t(?:s|ting|ten)? (?:that|what|where|who|why|whether|having|names|visit\w*|every\w+|things|meals|it|them|an?|his|her|the"
        r"|conversations?|appointments?|recent|new|within|by|almost|whole|he|she)|(?:is|are|was|were) (?:\w+ )?forgotten|forgetting",
        rf"(?:ask|tell|told|phon|ring|rang|call|repeat|read|buy|bought|pay|paid)\w* ~~(?:the )?same (?:\w+ ){{0,2}}(?:questions?|things?|story|stories|news|bills?|page)",
        rf"ask\w* ~~{_TIMES}|(?:keeps?|kept|repeatedly) ask\w* (?:\w+ )?(?:what|where|when|why|who|whether|if)",
        r"nothing (?:new )?(?:sticks|stuck|stays|registers)|(?:as if|as though) ~(?:first time|never met)|re-?introduc\w+",
        rf"(?:memory|recall) (?:for (?:\w+ ){{1,2}})?{_IS}(?:poor|bad|worse\w*|fail\w+|impaired|slipp\w+|declin\w+|deteriorat\w+|patchy|gone|going|unreliable|terrible|affected|reduced)",
        rf"(?:gaps?|lapses?|loss|problems?|trouble|decline|holes|difficult\w+) (?:in|of|with) (?:{_HIS} )?(?:[\w-]+ )?memory|memory (?:laps|gap|slip|fail|chang)\w+",
        r"(?:leav\w+|left) the (?:stove|gas|cooker|oven|hob|taps?) (?:on|running|burning)|(?:los\w+|lost) track of (?:conversations|what|recent)",
        r"(?:tablets|pills|medication|breakfast|lunch|dinner|bills?) twice\b(?:[.,;]| over| because| and)|misplac(?:es|ing)",
    ],
    "reduced consciousness": [
        r"(?:deteriorat|declin|fall|drop|reduction|decrease)\w* (?:in|of) (?:his |her )?(?:sensorium|consciousness|conscious level|alertness)",
        rf"(?:nobody|no one|nothing) (?:can|could|would) {_WAKE}|(?:deep|heavy) sleep|{_CANNOT} keep {_HIS} eyes open|(?:get|got|gives?|gave|manag\w+) (?:only|no more than) an? (?:groan|grunt|moan)",
        rf"(?:takes?|took|need\w*|requir\w+) (?:\w+ ){{0,2}}(?:shaking|shouting|stimulation|prodding|pinch) to|(?:be|been|being|when|unless|if) (?:\w+ly )?(?:shaken|pinched|prodded|roused)|intubated for airway|(?:less|barely|hardly|not fully) (?:alert|awake|conscious)",
        rf"(?:{_CANNOT}|(?:hard|harder|difficult|impossible|slow)(?: and harder)? to) (?:be |fully |properly )*{_WAKE}",
        rf"(?:open\w* (?:{_HIS} )?eyes|eyes open\w*|(?:respond|rous|wak|woke|stir|groan|moan|grunt|react|withdraw|locali[sz])\w*) (?:\w+ )?only (?:briefly|to|when|with|after|if|on)",
        rf"only (?:open\w* (?:{_HIS} )?eyes|(?:respond|rous|wak|stir|groan|moan|grunt|react)\w*) (?:briefly|to|when|with|after|if)",
        r"(?:open\w* (?:his |her )?eyes|groan\w*|moan\w*|withdraw\w*|respon\w+|rous\w+) to (?:pain|a? ?pinch|sternal|loud|shout\w+|shak\w+)|sternal rub",
        rf"(?:{_DOES_NOT}|no|barely|hardly) (?:respon\w+|react\w*|stir\w*|answer\w*) ~(?:voice|name|pain|shak\w+|shaken|shout\w+|called|pinch\w*|spoken)",
        rf"(?:level of (?:consciousness|alertness)|conscious(?:ness| level)|alertness|sensorium) {_IS}(?:fell|fall\w*|dropp\w+|declin\w+|deteriorat\w+|reduced|impaired|clouded|depressed|fluctuat\w+|decreas\w+)",
        r"gcs(?: score)?(?: of| was| is| fell to| dropped to|:|=)? ?(?:[3-9]|1[0-3])|glasgow coma (?:scale|score)(?: score)?(?: of| was| is|:)? (?:[3-9]|1[0-3])",
        rf"{_DOES_NOT} (?:open\w* {_HIS} eyes|wake|waking|regain\w* consciousness|come round)|(?:not|never) (?:\w+ )?(?:woken|woke|regained consciousness|come round)",
    ],
    "somnolence": [
        r"(?:drift|doz|nod|drop|fall|fell|slip|sink|sank|laps)\w* (?:straight |right |back )*(?:off|asleep|to sleep|into sleep) ~(?:mid|again|between|during|while|unless|as soon|when\w*|in the middle)",
        r"(?:drift|slip|sink|sank|laps|fall|fell)\w* (?:straight |right )?back (?:to|into) sleep|(?:sleepier|drowsier|groggy|obtund\w+|half[ -]asleep)",
        r"(?:sleep\w*|slept|asleep) (?:for |up to |almost |nearly |about )*(?:(?:1[4-9]|2\d|sixteen|eighteen|twenty) hours|(?:a)?round the clock|more and more|(?:most|much|all) (?:of )?the (?:day|time)|all day|through meals)",
    ],
    "seizure": [
        r"(?:dropp\w+|fell|falls?|collaps\w+) ~~(?:and|then) (?:shook|shak\w+|jerk\w+|stiffen\w+)|(?:episodes?|spells?|attacks?|minutes?|seconds) of (?:\w+ )?(?:unresponsiveness|staring|stiffening|lost awareness)",
        r"convuls\w+|seized|(?:a|another|first|second|third|two|three|four|several|further|\w+i[sz]ed) fits?\b(?:[.,;]| at| in| on| last\w*| this| today| yesterday| while| with| during)",
        rf"(?:{_LIMB}|{_FACE}) {_IS}(?:jerk|twitch|shak|shook|beat)\w* rhythmically|rhythmic(?:al(?:ly)?)? ~(?:jerk|twitch|shak)\w*",
        r"(?:stiff|rigid)\w*,? ~~(?:and|then|before|followed by) ~(?:jerk\w*|shook|shak\w+|thrash\w+)|(?:started|began|was|been) fitting",
        r"(?:jerk|twitch)\w* ~(?:spread|march)\w* (?:to|up|down)|(?:all four limbs|whole body) (?:\w+ )?(?:jerk\w*|shook)",
    ],
    "faciobrachial dystonic seizure": [
        rf"(?:arm|hand) ~~(?:and|with|while|as) ~~(?:{_FACE}|grimac\w+) ?~\w*,? ~(?:a second|seconds?|times (?:a|an|per|each) (?:day|hour))",
        rf"(?:{_FACE}|grimac\w+) ~(?:and|with|while|as) ~(?:arm|hand) ~~~(?:seconds?|times (?:a|an|per|each) (?:day|hour)|times daily)",
        rf"(?:arm|hand) ~(?:and|with|while|as) ~(?:{_FACE}|grimac\w+) ~~~(?:seconds?|times (?:a|an|per|each) (?:day|hour)|times daily)",
    ],
    "refractory seizures": [
        r"(?:seizures?|fits|convulsions?|status epilepticus) ~~(?:despite|(?:refractory|resistant|unresponsive) to) ~(?:two|three|four|[2-5]|multiple|several|\w+ and \w+(?:am|ate|oin|ide|ine|tal))"
    ],
    "staring spell": [r"star(?:es|ed|ing)|(?:goes|went|going) (?:blank|vacant)|(?:blank|vacant) (?:spells?|episodes?)"],
    "eye rolling": [rf"eyes {_IS}(?:roll|deviat|turn)\w+|roll\w+ (?:back )?(?:of )?{_HIS} eyes"],
    "foaming at the mouth": [r"(?:foam|froth)(?:s|ed|ing)"],
    "tongue biting": [rf"(?:bit|bitten|bites|biting) (?:the side of )?(?:{_HIS} )?tongue"],
    "myoclonus": [r"jerk(?:s|ed|ing)|twitch(?:es|ed|ing)|to (?:jerk|twitch)"],
    "tremor": [rf"{_LIMB} {_IS}(?:shakes?|shook|trembl\w+)|shaky hands"],
    "orofacial dyskinesia": [
        r"(?:jaw|teeth) grind\w*|tongue ~in and out",
        rf"{_FACE} {_IS}(?:(?:chew|writh|twist|purs|smack|pout|dart|thrust|contort|grimac|pucker)\w*|(?:mov|work)\w+ (?:constantly|continu\w+|by itself|on (?:its|their) own))",
        rf"(?:chew\w*|munch\w*) ~(?:nothing|empty mouth|constantly|continu\w+|ceaselessly)|(?:pull|mak)\w+ faces|grimac(?:es|ed)",
        rf"(?:smack|purs|pucker|pok|thrust|protrud|dart|stick)\w* (?:out )?(?:of )?{_HIS} (?:lips|tongue)|movements? (?:of|around) {_HIS} (?:\w+ and )?{_FACE}",
    ],
    "involuntary movements": [
        rf"(?:neck|head|trunk|back) {_IS}(?:pull|twist|wrench|arch)\w* (?:\w+ly )?(?:to one side|backwards?|sideways)|wriggl\w+|(?:shock-like|sudden) jolts?|jolts of|without {_HIS} (?:meaning|wanting|intending)",
        rf"{_LIMB} {_IS}(?:writh|twist|flail|fling|wriggl|squirm|danc|pedal|cycl|fidget|arch|contort|postur)\w*",
        rf"{_LIMB} ~(?:(?:on|of) (?:its|their) own|by (?:itself|themselves)|involuntarily|uncontrollably|against {_HIS} will)",
        rf"(?:movements?|motions?) ~{_HE} {_CANNOT} (?:control|stop|suppress)|{_CANNOT} (?:keep|hold) {_HIS} (?:\w+ and )?{_LIMB} still",
        r"(?:involuntary|unwanted|unintended|dance-?like|dancing|piano-playing|cycling|pedall?ing|twisting|flinging|restless|repetitive) (?:\w+ ){0,2}(?:mov|motion|postur|jerk|twitch|spasm)\w*",
        rf"(?:twist|fling|flail|arch|wring)ing (?:of )?{_HIS} (?:\w+ )?(?:{_LIMB}|back)|writhe[sd]?|athetosis|athetoid|\w*ballism\w*|oculogyric",
    ],
    "fever": [
        r"(?:thermometer|temperatures?|temp|readings?) ~~(?:3[89]\.\d|40\.\d|10[1-5]\.\d)|(?:was|been|ran|running) (?:very )?hot\b(?:[.,;]| all| and| for| since| at)",
        rf"{_HOT} ?{_DEGREES}|{_HOT_F} ?(?:℉|[°º] ?f|f\b|degrees)",
        rf"(?:temp\w*|thermometer|tmax|t)(?:[ :=]|of|was|is|to|up|at|reached|read|showed|rose|peak\w*|as|high|around|has|been){{1,12}}(?:{_HOT}|{_HOT_F})",
        r"(?:ran|runs?|running|spiked|spiking) (?:a )?temperatures?|(?:had|has|with|developed) (?:a temperature\b(?:[.,;]| and| for| since)|temperatures)",
        r"hot and (?:cold|shivery|sweaty|flushed)|(?:burning|boiling|roasting) (?:hot|up)|(?:hot|warm) to the touch",
    ],
    "headache": [
        rf"(?:vi[cs]e|band|hammer\w*|drill\w*|axe) (?:\w+ )?(?:around|round|on|in|inside|through) {_HIS} {_HEAD}|(?:clutch|hold|held|grip)\w* {_HIS} head ~(?:pain|agony|cr[iy]\w+|moan\w+)",
        rf"{_HEAD} {_IS}(?:{_ACHE}|killing|(?:like|as if|as though) it (?:would|will|might|was) (?:burst|explod|split)\w*)",
        rf"(?:{_ACHE}|pressure|band|tightness) (?:\w+ )?(?:in|over|across|at|around|round|behind|through|inside|of) ~(?:{_HEAD}|crown)",
        rf"{_ACHE} behind (?:\w+ ){{0,2}}eyes?|(?:aching|bad|painful|thumping|bursting) head|(?:frontal|occipital|temporal|retro-?orbital) (?:pain|ache|throbbing)",
    ],
    "reduced speech": [
        rf"{_DOES_NOT} (?:speak|talk)(?:ing)?|(?:speech|talk) {_IS}(?:dwindl|reduc|sparse|dried up|stopp|declin|deteriorat)\w*|(?:only|to|in) single words|monosyllab\w+"
    ],
    "dysautonomia": [
        rf"(?:blood pressure|heart rate|pulse|bp) (?:and (?:\w+ ){{1,2}})?{_IS}(?:swing\w*|swung|fluctuat\w+|labile|unstable)",
        r"(?:swings?|fluctuations?|surges?) (?:in|of) (?:blood pressure|heart rate|pulse)|autonomic (?:instability|storm\w*|dysfunction)",
    ],
    "flu-like symptoms": [
        r"(?:a|head|common|bad|heavy) cold\b(?:[.,;]| and| with| two| a)|(?:viral|flu-?like) (?:prodrome|illness)|coryza\w*"
    ],
    "catatonia": [
        r"(?:frozen|freez\w+|motionless|(?:one|same|odd|fixed) (?:posture|position|pose)s?) ~~for hours",
    ],
    "stiffness": [
        r"stiffen\w+|stiff as|(?:went|goes|going|turn\w+|found \w+) (?:stiff|rigid)",
    ],
    "aura": [
        r"rising (?:\w+ )?(?:feeling|sensation)|smell of (?:burn\w+|rubber)|(?:head|neck) (?:and eyes )?(?:turn|deviat)\w+ (?:forcibly )?to",
    ],
    "automatism": [
        r"fumbl\w+|pluck\w+ at",
    ],
}
