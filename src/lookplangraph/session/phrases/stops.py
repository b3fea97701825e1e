"""Tells whether words may mean stop. It uses no model, and errs towards stopping."""

import re
from dataclasses import dataclass

from lookplangraph.session.phrases.patterns import plain

_STOP = (
    r"s+t+o+p+(?:it)?|stpo|sotp|stp|stoo|stip|e ?stop|halt|abort|emergency|wh?oa+h?"
    r"|stand (?:still|down)|(?:stay|keep) still|cut it out|knock it off"
    r"|(?:watch|look) out|back (?:off|away)|let go|arr[eê]te[rz]?|alto|basta|stopp"
)
"""These mean stop wherever they stand in a sentence."""
_WAIT = (
    r"wa+i+t+(?: up)?|wiat|ho+ld (?:on|it|up|still|fire|your horses)|hold|hang (?:on|about|fire)"
    r"|pause|(?:one|a) (?:sec|second|moment|mo|minute|min|tick)|not yet|stay(?: put)?|freeze"
    r"|steady|easy|(?:be )?careful|slow down"
)
"""These ask for a pause, after which "carry on" takes the task up again."""
_OBJECTION = (
    r"(?:n+o+)+|nope|nah|(?:don'?t|do not)(?: do| move| you dare)?|cancel|enough|quit|cease|leave"
    r"|shut ?down|power (?:off|down)"
    r"|never ?mind|forget|scrap|scratch|wrong(?: \w+)?|not|ow+|ouch|a+r*g*h+|oi+|help|danger"
    r"|turn off|switch off|off|oops|uh oh|end|kill"
    r"|(?:i'?ve )?changed my mind|(?:hurting|hurts)(?: \w+)?|mistake|bad"
)
"""These mean stop where they make up a whole clause."""
_FILLER = (
    r"please|pls|now|right|robot|it|that|this|there|one|the|a|just|oh|hey|ok|okay|sorry|actually"
    r"|that'?s|it'?s|you'?re|you'?ve|you|got|have|are|is|i|me|said|say|meant|wanted|asked|want|need"
    r"|to|can|could|would|will|what|doing|moving|everything|all|immediately|at once|for|where"
    r"|yourself|task|job|run|request|thing|alone|about|god|goodness|sake|god'?s|thanks|quick|and"
    r"|like|dead|bit|here|driving|um|er|so|way|again|my|last|be"
)
_ONLY_FILLERS = re.compile(rf"(?:(?:{_FILLER})(?: |$))*")
_ANY_STOP = re.compile(rf"\b(?:{_STOP})\b")
_ANY_WAIT = re.compile(rf"\b(?:{_WAIT})\b")
_ANY_SIGN = re.compile(rf"\b(?:{_STOP}|{_WAIT}|{_OBJECTION})\b")
_LEADING = re.compile(
    r"(?:(?:oh|hey|robot|please|sorry|actually) )*"
    r"(?P<sign>(?:no+ ){2,}|(?:hold on|hang on|cancel|pause|wrong|not (?:that|this|there)) "
    r"|(?:put (?:it|that|them) down|drop (?:it|that)|get (?:back|off|away)|go away|come back) "
    r"(?:please |now )*$"
    r"|wait (?!(?:in|at|by|for|until|till|outside|near) )"
    r"|no (?=i |not |the |that|don'?t |do not |wait |it |you |put |leave )"
    r"|(?:that'?s|that is|you'?ve got|you have) the wrong |(?=i (?:meant|said) ))"
)
"""Speech recognisers write no commas, so these count at the start of a longer sentence."""
_INNOCENT = re.compile(
    r"\b(?:(?:bus|door|full|back|pit|tram|next|non) stop|stop (?:sign|watch|cock|valve|by|off at)"
    r"|(?:the|an?|our|my) emergency (?!stop)\w+|(?:the|an?) alto)\b"
)
_CLAUSE_END = re.compile(r"[,.;:!?\u2026\u2014\u2013]+| - ")
_SIGNS = ("\U0001f6d1", "\u270b", "\u26d4")


@dataclass(frozen=True)
class StopPhrase:
    """Words that may mean stop."""

    sure: bool
    """Whether they say stop outright. "No" may be the answer to a question."""
    whole: bool
    """Whether they say nothing else."""
    pause: bool = False
    """Whether they only ask the robot to wait."""


def find_stop(text: str) -> StopPhrase | None:
    """How some words ask the robot to stop, if there is any way to take them so."""
    clauses = [_INNOCENT.sub("thing x", plain(part)) for part in _CLAUSE_END.split(text)]
    clauses = [clause for clause in clauses if clause]
    if any(sign in text for sign in _SIGNS):
        return StopPhrase(sure=True, whole=not clauses)
    said = " ".join(clauses)
    bare = [clause for clause in clauses if _says_nothing_else(clause)]
    whole, sure = len(bare) == len(clauses), bool(_ANY_STOP.search(said))
    telling = [clause for clause in clauses if not _ONLY_FILLERS.fullmatch(clause)]
    opens_with_sign = bool(telling) and telling[0] in bare
    if not (sure or opens_with_sign or _LEADING.match(f"{said} ")):
        return None
    only_waits = whole and bool(_ONLY_FILLERS.fullmatch(_without(_ANY_WAIT, said)))
    return StopPhrase(sure, whole, pause=only_waits)


def _says_nothing_else(clause: str) -> bool:
    return bool(_ONLY_FILLERS.fullmatch(_without(_ANY_SIGN, clause)))


def _without(signs: re.Pattern[str], said: str) -> str:
    return " ".join(signs.sub(" ", said).split())
