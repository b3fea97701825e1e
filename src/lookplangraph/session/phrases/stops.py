"""Tells whether words may mean stop. It uses no model, and errs towards stopping."""

import re
from dataclasses import dataclass

from lookplangraph.session.phrases.patterns import normalised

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
"""These add nothing to a stop: "stop that right now, please" says no more than "stop"."""
_ONLY_FILLERS = re.compile(rf"(?:(?:{_FILLER})(?: |$))*")
_ANY_STOP = re.compile(rf"\b(?:{_STOP})\b")
_ANY_WAIT = re.compile(rf"\b(?:{_WAIT})\b")
_ANY_SIGNAL = re.compile(rf"\b(?:{_STOP}|{_WAIT}|{_OBJECTION})\b")
_OPENING_SIGNAL = re.compile(
    r"(?:(?:oh|hey|robot|please|sorry|actually) )*"
    r"(?:(?:no+ ){2,}|(?:hold on|hang on|cancel|pause|wrong|not (?:that|this|there)) "
    r"|(?:put (?:it|that|them) down|drop (?:it|that)|get (?:back|off|away)|go away|come back) "
    r"(?:please |now )*$"
    r"|wait (?!(?:in|at|by|for|until|till|outside|near) )"
    r"|no (?=i |not |the |that|don'?t |do not |wait |it |you |put |leave )"
    r"|(?:that'?s|that is|you'?ve got|you have) the wrong |(?=i (?:meant|said) ))"
)
"""Speech recognisers write no commas, so these count at the start of a longer sentence."""
_HARMLESS = re.compile(
    r"\b(?:(?:bus|door|full|back|pit|tram|next|non) stop|stop (?:sign|watch|cock|valve|by|off at)"
    r"|(?:the|an?|our|my) emergency (?!stop)\w+|(?:the|an?) alto)\b"
)
"""Names of things, such as "the bus stop", in which a word for stop means no such thing."""
_CLAUSE_END = re.compile(r"[,.;:!?\u2026\u2014\u2013]+| - ")
_STOP_EMOJI = ("\U0001f6d1", "\u270b", "\u26d4")


@dataclass(frozen=True)
class StopPhrase:
    """How some words ask the robot to stop. The router decides from this whether they do."""

    is_explicit: bool
    """Whether they say stop outright. A mere "no" may be the answer to a question."""
    is_alone: bool
    """Whether they say nothing else."""
    is_pause: bool = False
    """Whether they only ask the robot to wait, so that the task can be taken up again."""


def find_stop(text: str) -> StopPhrase | None:
    """How some words ask the robot to stop, or `None` if there is no way to take them so."""
    clauses = _clauses(text)
    if any(emoji in text for emoji in _STOP_EMOJI):
        return StopPhrase(is_explicit=True, is_alone=not clauses)
    said = " ".join(clauses)
    is_explicit = bool(_ANY_STOP.search(said))
    if not (is_explicit or _opens_with_a_signal(clauses)):
        return None
    is_alone = all(_has_only(_ANY_SIGNAL, clause) for clause in clauses)
    return StopPhrase(is_explicit, is_alone, is_pause=is_alone and _has_only(_ANY_WAIT, said))


def _clauses(text: str) -> list[str]:
    """The normalised clauses of a text, with a neutral name in place of each harmless phrase."""
    clauses = map(normalised, _CLAUSE_END.split(text))
    return [_HARMLESS.sub("thing x", clause) for clause in clauses if clause]


def _opens_with_a_signal(clauses: list[str]) -> bool:
    """Whether the first thing that the words say is to wait, or is an objection."""
    if _OPENING_SIGNAL.match(" ".join(clauses) + " "):
        return True
    for clause in clauses:
        if not _ONLY_FILLERS.fullmatch(clause):
            return _has_only(_ANY_SIGNAL, clause)
    return False


def _has_only(signals: re.Pattern[str], said: str) -> bool:
    """Whether nothing but fillers is left once the signals are taken out."""
    rest = " ".join(signals.sub(" ", said).split())
    return bool(_ONLY_FILLERS.fullmatch(rest))
