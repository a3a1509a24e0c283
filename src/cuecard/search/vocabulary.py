"""General word lists. They tell a small store what a large one would learn from counts."""

from __future__ import annotations

# Grammar words and small talk: never searched for.
STOP = frozenset(
    """
    a about above actually after again against ah all almost already also always am an and another
    any anybody anyone anything anyway are aren arent around as at be because been before being
    below between both btw but by can cannot cant could couldn couldnt did didn didnt do does
    doesn doesnt doing don done dont down during each either else etc even ever every everything
    few for from further had hadn has hasn have haven having he hello her here hers herself hey hi
    him himself his hmm how however i id if ill im in into is isn isnt it its itself ive just let
    lets ll lol many may maybe me might mine more most much must my myself neither never no nor not
    now of off oh ok okay on once one only onto or other others our ours ourselves out over own
    per please pls quite rather re really same shall she should shouldn since so some somebody
    someone something still such sure than thank thanks that thats the their theirs them themselves
    then there theres these they this those though through thx to too under until up upon us ve
    very via was wasn we well were weren what whats when where whether which while who whom whose
    why will with within without won wont would wouldn yeah yes yet you your yours yourself
    al como con de del el en es esta este la las lo los para pero por que se su un una
    auf das dem den der die ein eine ich ist mit nicht und von wir zu
    avec ce dans des du est et je le les nous pas pour qui sur une
    """.split()
)

# Everyday words of English and of programming: they count for less.
COMMON = frozenset(
    """
    able add ago ahead allow answer app appear apply ask away back bad based basic become begin
    best better big bit break bring broke broken bug build call came care case cause change check
    class clean clear close code come comment complete continue correct couple create current data
    day default describe detail difference different directory easy edit empty end enough entire
    error exactly example exist expect explain fact fail far feature feel figure file find fine
    finish first fix folder follow found full function gave general get getting give given go goes
    going gone good got great guess half hand handle happen hard help high hold idea implement
    include info input inside instead issue item keep kind knew know large last late later least
    leave left less like line list little long look lot low made main make matter mean mention
    method mind minute miss move name need new next nice nothing number often old open option
    output page part pass people pick place point possible pretty print probably problem project
    proper properly put question quick quickly read ready real reason remove rename repo rest
    result return right run running said saw say script second see seem seen send set setting short
    show side simple single small sort sound start state step stop string stuff suggest support
    take talk tell test text thing think thought three time today told took top tried true try turn
    two type understand update use user usual value variable version wait want way week went whole
    word work write written wrong wrote year yesterday
    """.split()
)
