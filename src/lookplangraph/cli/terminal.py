"""Prints for the commands. Whatever a user or a model wrote is printed as plain text."""

import re
from collections.abc import Iterable, Sequence

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from lookplangraph.episode import Episode
from lookplangraph.errors import error_in_words
from lookplangraph.events import Acted, Began, Chose, Event, Looked, Noted, Refused, Understood
from lookplangraph.memory.safety_register import Alarm
from lookplangraph.planners.base import Outcome
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.messages import plainly
from lookplangraph.scene.wording import in_words, several, the

INTERRUPTED = 130
"""The exit status after Ctrl-C."""
ACKNOWLEDGE = 'Once that is seen to, say "acknowledge the alarm"'
_OUTCOME_STYLES = {
    Outcome.DONE: "bold green",
    Outcome.ANSWERED: "bold cyan",
    Outcome.NOTED: "bold cyan",
    Outcome.UNCLEAR: "bold yellow",
    Outcome.CANCELLED: "bold yellow",
}


def plain(text: str) -> str:
    """The text with a space in place of each control character that a terminal would obey."""
    return "".join(char if char.isprintable() or char == "\n" else " " for char in text)


def say(label: str, text: str, style: str = "", *, stderr: bool = False) -> None:
    """Print one line of text, with a label in the margin. `style` is Rich's, for the label."""
    line = Text.assemble((f"{label:>10} ", style), plain(text))
    Console(stderr=stderr).print(line, soft_wrap=True)


def show_error(error: Exception | str) -> None:
    """Print an error, with any notes that were added to it, on standard error."""
    message = error if isinstance(error, str) else error_in_words(error)
    line = Text.assemble(("Error: ", "bold red"), plain(message))
    Console(stderr=True).print(line, soft_wrap=True)


def show_table(rows: Sequence[Sequence[str]]) -> None:
    """Print a table, whose first row is the heading."""
    table = Table(*rows[0], box=box.SIMPLE_HEAD, show_edge=False)
    for row in rows[1:]:
        table.add_row(*(Text(plain(cell)) for cell in row))
    Console(markup=False, highlight=False).print(table)


class Narrator:
    """A listener that prints each event of a run as it happens, in plain words."""

    _scene: Scene

    def __call__(self, event: Event) -> None:
        """Print whatever a person should see of an event."""
        match event:
            case Began():
                self._scene = event.memory.scene
            case Understood():
                say("goal", event.words, "bold cyan")
            case Noted(text):
                say("note", text, "yellow")
            case Chose(action):
                say("chose", in_words(action, self._scene), "bold")
            case Refused(_, refusal):
                say("refused", plainly(refusal.message, self._scene), "yellow")
            case Acted(action, _, refusal) if refusal:
                why = plainly(refusal.message, self._scene)
                say("failed", f"to {in_words(action, self._scene)}: {why}", "red")
            case Acted(action, repair=True):
                say("repaired", f"{in_words(action, self._scene)} first", "blue")
            case Looked():
                self._show_look(event)

    def _show_look(self, look: Looked) -> None:
        scene, changes = self._scene, look.changes
        if look.blind:
            asset = the(look.asset, scene)
            say("saw", f"nothing: there is no picture of {asset} as it is now", "yellow")
            return
        groups = {
            "": changes.confirmed,
            "expected elsewhere: ": changes.moved,
            "new: ": changes.added,
        }
        seen = []
        for heading, node_ids in groups.items():
            if node_ids:
                seen.append(heading + several(node_ids, scene, placed=False))
        say("saw", "; ".join(seen) or "nothing", "green")
        if changes.retracted:
            missing = several(changes.retracted, scene, placed=False)
            say("missing", f"{missing}: not at {the(look.asset, scene)}", "magenta")


def show_plan(steps: Iterable[str]) -> None:
    """Print the steps of a plan as a numbered list."""
    for number, step in enumerate(steps, start=1):
        say("plan" if number == 1 else "", f"{number}. {step}", "bold")


def show_alarms(alarms: Sequence[Alarm], remedy: str = "") -> None:
    """Print each alarm on standard error, and then any `remedy`: how to acknowledge them."""
    for alarm in alarms:
        say("ALARM", alarm.text, "bold red", stderr=True)
    if alarms and remedy:
        say("", f"{remedy}.", "dim", stderr=True)


def show_episode(episode: Episode) -> None:
    """Print how a run has ended, any question that it left open, and what it used."""
    style = _OUTCOME_STYLES.get(episode.outcome, "bold red")
    if episode.answer and episode.answer not in episode.message:
        say("answer", episode.answer, style)
    if episode.message or not episode.answer:
        # The label is the outcome, so a message such as "Done: …" need not open with it. If
        # that leaves nothing, as of "Cancelled.", the line names what was asked.
        message = re.sub(rf"^{episode.outcome}[:,.] ?", "", episode.message, flags=re.IGNORECASE)
        say(episode.outcome, message or episode.instruction or episode.message, style)
    if question := episode.question:
        if question.text not in episode.message:
            say("question", question.text, "bold yellow")
        if question.options:
            say("options", "; ".join(question.options))
    if episode.success is not None:
        verdict = "holds" if episode.success else "does not hold"
        say("checked", f"the goal {verdict} in the true world", "bold")
    _show_usage(episode)


def _show_usage(episode: Episode) -> None:
    usage = episode.usage
    if not (episode.actions or usage.lm_calls or usage.vlm_calls):
        return
    tokens = usage.prompt_tokens + usage.completion_tokens
    cached = f", {usage.cached_calls} from the cache" if episode.cached else ""
    say(
        "used",
        f"{len(episode.actions)} actions, {usage.lm_calls} language calls ({tokens:,} tokens), "
        f"{usage.vlm_calls} vision calls{cached}, {episode.seconds:.1f} s",
        "dim",
    )
