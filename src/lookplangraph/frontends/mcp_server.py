"""The robot as an assistant's tools, over the Model Context Protocol. See docs/running.md.

No tool removes a rule or answers a confirmation: those are the owner's, at the console.
"""

import time
from collections.abc import Callable
from functools import partial
from importlib.metadata import version
from typing import Annotated, Any, Literal, TypeVar

import anyio
from mcp.server.mcpserver import Context, MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations
from pydantic import BaseModel, Field

from lookplangraph.episode import ActionRecord, Episode
from lookplangraph.errors import LookPlanGraphError
from lookplangraph.events import Json
from lookplangraph.scene.graph import Scene
from lookplangraph.scene.messages import plainly
from lookplangraph.session import Session, Turn

T = TypeVar("T")

WAIT_SECONDS = 50.0
"""Clients commonly give up on a call after a minute, and a call that is given up stops the run."""
POLL_SECONDS = 0.05
HEARTBEAT_SECONDS = 5.0
"""A call that has no news reports progress this often, so that its client keeps waiting."""
LISTED_ACTIONS = 50

_INSTRUCTIONS = (
    "These tools drive a robot in a building. Pass the user's request to `follow` in plain words: "
    "the robot finds things and plans for itself. Only the outcome `done` means that it was done. "
    "Call `cancel` at once if the user says stop. The owner's rules bind every request. "
    "Tell the user of any alarm at once."
)
_READS = ToolAnnotations(read_only_hint=True)
_MOVES = ToolAnnotations(read_only_hint=False, destructive_hint=True)
_STOPS = ToolAnnotations(read_only_hint=False, destructive_hint=False, idempotent_hint=True)

Instruction = Annotated[
    str, Field(description='Plain words, or a formal goal such as "goal: inside(mug, sink)".')
]
Wait = Annotated[
    float, Field(ge=0, le=86_400, description="How long to wait for the run. It goes on after.")
]


class OpenQuestion(BaseModel):
    """A question that the robot is waiting on. Pass its id to `answer`."""

    id: str
    text: str
    options: list[str]
    free: bool = Field(description="Whether other words than the options' will do.")


class StatusReport(BaseModel):
    """How the latest request stands. Its outcome is null until it has ended."""

    state: Literal["idle", "queued", "held", "running", "question", "waiting_for_owner"]
    next: str | None = Field(default=None, description="What the assistant can do now.")
    instruction: str | None = None
    understood: str | None = None
    question: OpenQuestion | None = None
    outcome: str | None = None
    message: str | None = None
    answer: str | None = None
    actions: list[str] = Field(default=[], description=f"The last {LISTED_ACTIONS}.")
    at: str
    holding: str | None
    rules: list[str]
    queue: list[str] = Field(default=[], description="The other requests that have not ended.")
    alarms: list[str] = Field(default=[], description="Tell the user of these before all else.")
    battery: float | None = None


class DryRunReport(BaseModel):
    """What the robot would do if all were as it believes."""

    outcome: str
    message: str
    goal: str | None
    plan: list[str] = Field(description=f"The first {LISTED_ACTIONS} actions.")


class RobotTools:
    """The MCP `server` over one session.

    Each public method is a tool, and its docstring is what the assistant reads. `console_address`
    is where the owner can answer a confirmation.
    """

    def __init__(self, session: Session, console_address: str | None = None) -> None:
        self._session, self._console_address = session, console_address
        self._turn: Turn | None = None
        """The turn that the assistant last spoke of, which `status` reports on."""
        self.server = MCPServer(
            "lookplangraph",
            instructions=_INSTRUCTIONS,
            version=version("lookplangraph"),
            log_level="WARNING",
        )
        self.server.add_tool(self.follow, annotations=_MOVES)
        self.server.add_tool(self.answer, annotations=_MOVES)
        self.server.add_tool(self.cancel, annotations=_STOPS)
        self.server.add_tool(self.status, annotations=_READS)
        self.server.add_tool(self.dry_run, annotations=_READS)
        self.server.add_tool(self.ask_memory, annotations=_READS)

    async def follow(
        self,
        instruction: Instruction,
        ctx: Context[Any],
        wait_seconds: Wait = WAIT_SECONDS,
        speaker: Annotated[str | None, Field(description="Whom 'me' and 'my' mean.")] = None,
        urgent: Annotated[bool, Field(description="Go ahead of the other tasks.")] = False,
    ) -> StatusReport:
        """Give the robot a request, a question, a fact or a rule. Tasks queue, and may name a time.

        It also takes "carry on", "cancel the tea", "what did you do today?", and, once the user
        has seen to an alarm, "acknowledge the alarm". Returns when the request has ended or has a
        question, or else after `wait_seconds`.
        """
        say = partial(self._session.say, speaker=speaker, urgent=urgent, owner=False)
        with anyio.CancelScope(shield=True):  # A call that is given up must know what to cancel.
            turn = self._turn = await _in_thread(say, instruction)
        return await self._report_when_settled(ctx, turn, wait_seconds)

    async def answer(
        self,
        question_id: str,
        reply: Annotated[str | None, Field(description="An option, or null for no preference.")],
        ctx: Context[Any],
        wait_seconds: Wait = WAIT_SECONDS,
    ) -> StatusReport:
        """Answer the robot's open question, as the user would. Returns as `follow` does."""
        turn = self._turn = self._turn_asking(question_id)
        await _in_thread(self._session.answer, question_id, reply)
        return await self._report_when_settled(ctx, turn, wait_seconds)

    async def cancel(self, ctx: Context[Any]) -> StatusReport:
        """Stop the robot now, and hold the queue. The message says what it holds or has left on."""
        self._turn = self._session.stop() or self._turn
        return await self.status(ctx, WAIT_SECONDS)

    async def status(self, ctx: Context[Any], wait_seconds: Wait = 0.0) -> StatusReport:
        """Where the robot is, what it holds, its rules, queue and alarms, and the last request."""
        turn = self._turn or self._session.running
        if turn:
            await self._wait(ctx, turn, wait_seconds, through_confirmations=True)
        return await _in_thread(self._report, turn)

    async def dry_run(self, instruction: Instruction) -> DryRunReport:
        """What the robot would do if all were as it believes. Nothing moves or is kept."""
        episode = await _in_thread(self._session.rehearse, instruction)
        plan = [_action_as_text(action) for action in episode.actions[:LISTED_ACTIONS]]
        return DryRunReport(
            outcome=episode.outcome, message=episode.message, goal=episode.goal, plan=plan
        )

    async def ask_memory(self, question: str) -> str:
        """Ask what the robot believes, such as "where is the mug?". It does not move or look."""
        return await _in_thread(self._session.consult, question)

    async def _report_when_settled(
        self, ctx: Context[Any], turn: Turn, seconds: float
    ) -> StatusReport:
        """Wait on a run that this call set going. If the call is cancelled, so is the run."""
        try:
            await self._wait(ctx, turn, seconds, through_confirmations=False)
        except anyio.get_cancelled_exc_class():
            self._session.cancel(turn.id)
            raise
        return await _in_thread(self._report, turn)

    async def _wait(
        self, ctx: Context[Any], turn: Turn, seconds: float, through_confirmations: bool
    ) -> None:
        """Report a turn's progress until it has ended, needs the user, or has taken `seconds`."""
        events_read, lines_sent = 0, 0
        began = last_sent = time.monotonic()
        while True:
            is_out_of_time = time.monotonic() - began >= seconds
            is_over = turn.episode or _needs_user(turn, through_confirmations) or is_out_of_time
            new_events = turn.log[events_read:]
            events_read += len(new_events)
            lines = _progress_lines(new_events, self._session.site.known)
            if not lines and time.monotonic() - last_sent > HEARTBEAT_SECONDS:
                lines = ["still going"]
            for line in lines:
                lines_sent, last_sent = lines_sent + 1, time.monotonic()
                await ctx.report_progress(lines_sent, message=line)
            if is_over:
                return
            await anyio.sleep(POLL_SECONDS)

    def _turn_asking(self, question_id: str) -> Turn:
        for turn, question in self._session.questions:
            if question.id == question_id and not question.confirmation:
                return turn
        raise ToolError("No such question is open. Only the owner answers a confirmation.")

    def _report(self, turn: Turn | None) -> StatusReport:
        """How the robot stands, and one turn if there is any to report on."""
        session, site = self._session, self._session.site
        episode, question = (turn.episode, turn.question) if turn else (None, None)
        others = [other for other in session.queue if other is not turn]
        rules = [site.rule_in_words(each.rule) for each in site.rules()]
        report = StatusReport(
            state="running" if session.running else "idle",
            at=site.known.agent_at,
            holding=site.known.holding,
            rules=rules,
            queue=[f"{other.state}: {other.text}" for other in others],
            alarms=[alarm.text for alarm in session.alarms],
            battery=session.battery,
        )
        if any(each.is_held for each in session.queue):
            report.next = 'Tasks are held. Ask the user, and if they agree, follow "carry on".'
        if turn is None:
            return report

        _add_turn_to(report, turn, episode)
        if question and question.confirmation:
            report.state = "waiting_for_owner"
            console = self._console_address or "the console"
            report.next = (
                f'The owner must answer "{question.text}" at {console}. '
                "Tell the user so, and call status with wait_seconds."
            )
        elif question:
            report.state, report.question = "question", OpenQuestion(**question.to_json())
            report.next = "Ask the user unless they have already said, and call answer; or cancel."
        elif turn.is_held:
            report.state = "held"
        elif not episode:
            report.state = "running" if session.running in (turn, None) else "queued"
            report.next = "Call status with wait_seconds; or cancel."
        return report


async def _in_thread(function: Callable[..., T], *args: Any) -> T:
    """Make a call that may block. An error that the user can mend becomes the tool's error."""
    try:
        return await anyio.to_thread.run_sync(function, *args)
    except LookPlanGraphError as error:
        raise ToolError(str(error)) from None


def _needs_user(turn: Turn, through_confirmations: bool) -> bool:
    """Whether a turn is held or has a question. A confirmation, if waited through, is neither."""
    question = turn.question
    if question and not (question.confirmation and through_confirmations):
        return True
    return turn.is_held


def _add_turn_to(report: StatusReport, turn: Turn, episode: Episode | None) -> None:
    report.instruction = turn.text
    for event in turn.log.copy():
        if event["type"] == "understood":
            report.understood = event["words"]
    report.actions = [_action_as_text(action) for action in turn.actions[-LISTED_ACTIONS:]]
    if episode:
        report.outcome, report.message = episode.outcome.value, episode.message
        report.answer = episode.answer


def _action_as_text(action: ActionRecord) -> str:
    return str(action) if action.ok else f"{action} failed: {action.message}"


def _progress_lines(events: list[Json], scene: Scene) -> list[str]:
    """A line for each of some events that is worth telling an assistant about."""
    lines = []
    for event in events:
        match event["type"]:
            case "understood":
                lines.append(f"understood: {event['words']}")
            case "acting":
                lines.append(plainly(f"{event['do']}({', '.join(event['args'])})", scene))
            case "noted":
                lines.append(event["text"])
    return lines
