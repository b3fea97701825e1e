"""The ReAct baseline (arXiv 2210.03629), which alternates reasoning with acting."""

import re

from lookplangraph.errors import InputError
from lookplangraph.models.base import Message, Reply, Request
from lookplangraph.planners.base import Feedback, Outcome, Stop
from lookplangraph.planners.baselines.base import Baseline, Script
from lookplangraph.planners.baselines.prompt_text import graph_text, node_text, steps_in
from lookplangraph.planners.model_driven import (
    GIVE_UP,
    MAX_UNUSABLE,
    MODEL_GAVE_UP,
    RepeatDetector,
    read_action,
)
from lookplangraph.scene.actions import Verb

OBSERVATION = "Observation:"
TURN_TOKENS = 256
"""Room for a few sentences of thought, and an action."""
_ACTION_LABEL = re.compile(r"\baction[ \d*]{0,6}:", re.IGNORECASE)
"""Such as "Action:", "Action 3:" or, in Markdown, "**Action**:"."""


class ReAct(Baseline):
    """Keeps one growing transcript, to which each turn adds a thought, an action and its result."""

    def script(self) -> Script:
        """Ask for one action at a time, until the model stops or its replies stay unusable."""
        transcript = self.prompt("react", graph=graph_text(self.memory.scene))
        unusable, repeats = 0, RepeatDetector()
        while unusable < MAX_UNUSABLE:
            request = Request(tuple(transcript), max_tokens=TURN_TOKENS, stop=[OBSERVATION])
            reply = self.model.complete(request)
            said = _first_turn(reply.text)
            repeats.note_state(self.beliefs())
            try:
                step = _chosen_step(said, reply)
                if step == GIVE_UP:
                    return MODEL_GAVE_UP
                action = read_action(step, self.memory.scene)
                if objection := repeats.objection(action):
                    raise InputError(objection)
            except InputError as error:
                unusable += 1
                observation = f"Your reply could not be used. {error}"
                self.briefing.note(observation)
            else:
                unusable = 0
                missing_before = set(self.memory.missing)
                feedback = yield action
                observation = self._observe(feedback, missing_before)
            transcript += [
                Message("assistant", said or "(nothing)"),
                Message("user", f"{OBSERVATION} {observation}"),
            ]
        return Stop(
            Outcome.GAVE_UP, f"{MAX_UNUSABLE} replies in a row were of no use. {observation}"
        )

    def _observe(self, feedback: Feedback, missing_before: set[str]) -> str:
        """Put an action's result into words. A look also reports what it newly failed to find."""
        action, scene = feedback.action, self.memory.scene
        if feedback.refusal:
            return f"{action} failed. {feedback.refusal.message}"
        if action.verb is not Verb.DISCOVER:
            return "OK."
        lines = ["You see:", *(node_text(scene[name]) for name in (*action.args, *feedback.seen))]
        gone = [name for name in self.memory.missing if name not in missing_before]
        if gone:
            lines.append(f"Not here: {', '.join(gone)}.")
        return "\n".join(lines)


def _first_turn(text: str) -> str:
    """Cut a reply off after its first action. The rest is not done, so the transcript omits it."""
    said = text.partition(OBSERVATION)[0].strip()
    label = _ACTION_LABEL.search(said)
    start = label.end() if label else 0
    lines = said[start:].splitlines(keepends=True)
    kept = said[:start]
    for line in lines:
        kept += line
        if steps_in(line):
            break
    return kept.rstrip()


def _chosen_step(said: str, reply: Reply) -> str:
    """Find the first action after the `Action:` label. One that a thought mentions does not count.

    Nor does any in a reply that was cut short, since that may be a reasoning model's thoughts.
    """
    steps = steps_in(_ACTION_LABEL.split(said, maxsplit=1)[-1])
    if steps and not reply.truncated:
        return steps[0]
    cause = "It was cut short" if reply.truncated else "It held no action"
    raise InputError(f"{cause}. Write one line of thought, then one like Action: open(box_1)")
