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
LISTED_ACTIONS = 50
_HELD = ("held", "interrupted")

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


class Rehearsal(BaseModel):
    outcome: str
    message: str
    goal: str | None
    plan: list[str] = Field(description=f"The first {LISTED_ACTIONS} actions.")


class RobotTools:
    """Each public method is a tool, and its docstring is what the assistant reads."""

    def __init__(self, session: Session, console_address: str | None = None) -> None:
        self._session, self._console_address = session, console_address
        self._turn: Turn | None = None
        """The one that the assistant last spoke of."""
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
            self._turn = await _blocking(say, instruction)
        return await self._attend(ctx, wait_seconds)

    async def answer(
        self,
        question_id: str,
        reply: Annotated[str | None, Field(description="An option, or null for no preference.")],
        ctx: Context[Any],
        wait_seconds: Wait = WAIT_SECONDS,
    ) -> StatusReport:
        """Answer the robot's open question, as the user would. Returns as `follow` does."""
        asking = [
            t for t, q in self._session.questions if q.id == question_id and not q.confirmation
        ]
        if not asking:
            raise ToolError("No such question is open. Only the owner answers a confirmation.")
        self._turn = asking[0]
        await _blocking(self._session.answer, question_id, reply)
        return await self._attend(ctx, wait_seconds)

    async def cancel(self, ctx: Context[Any]) -> StatusReport:
        """Stop the robot now, and hold the queue. The message says what it holds or has left on."""
        self._turn = self._session.stop() or self._turn
        return await self.status(ctx, WAIT_SECONDS)

    async def status(self, ctx: Context[Any], wait_seconds: Wait = 0.0) -> StatusReport:
        """Where the robot is, what it holds, its rules, queue and alarms, and the last request."""
        turn = self._turn or self._session.running
        if turn:
            await self._wait(ctx, turn, wait_seconds, through_confirmations=True)
        return await _blocking(self._report, turn)

    async def dry_run(self, instruction: Instruction) -> Rehearsal:
        """What the robot would do if all were as it believes. Nothing moves or is kept."""
        episode = await _blocking(self._session.rehearse, instruction)
        plan = [_written(action) for action in episode.actions[:LISTED_ACTIONS]]
        return Rehearsal(
            outcome=episode.outcome, message=episode.message, goal=episode.goal, plan=plan
        )

    async def ask_memory(self, question: str) -> str:
        """Ask what the robot believes, such as "where is the mug?". It does not move or look."""
        return await _blocking(self._session.consult, question)

    async def _attend(self, ctx: Context[Any], seconds: float) -> StatusReport:
        """Wait on a run that this call set going. If the call is cancelled, so is the run."""
        turn = self._turn
        assert turn is not None
        try:
            await self._wait(ctx, turn, seconds, through_confirmations=False)
        except anyio.get_cancelled_exc_class():
            self._session.cancel(turn.id)
            raise
        return await _blocking(self._report, turn)

    async def _wait(
        self, ctx: Context[Any], turn: Turn, seconds: float, through_confirmations: bool
    ) -> None:
        read, sent = 0, 0
        began = last_sent = time.monotonic()
        while True:
            question = turn.question
            blocked = question and not (question.confirmation and through_confirmations)
            blocked = blocked or turn.state in _HELD
            over = turn.episode or blocked or time.monotonic() - began >= seconds
            news = turn.log[read:]
            read += len(news)
            lines = list(
                filter(None, (_progress(event, self._session.site.known) for event in news))
            )
            if not lines and time.monotonic() - last_sent > HEARTBEAT_SECONDS:
                lines = ["still going"]
            for line in lines:
                sent, last_sent = sent + 1, time.monotonic()
                await ctx.report_progress(sent, message=line)
            if over:
                return
            await anyio.sleep(POLL_SECONDS)

    def _report(self, turn: Turn | None) -> StatusReport:
        session, scene = self._session, self._session.site.known
        episode, question = (turn.episode, turn.question) if turn else (None, None)
        others = [other for other in session.queue if other is not turn]
        report = StatusReport(
            state="running" if session.running else "idle",
            at=scene.agent_at,
            holding=scene.holding,
            rules=[session.site.rule_in_words(each.rule) for each in session.site.rules()],
            queue=[f"{other.state}: {other.text}" for other in others],
            alarms=[alarm.text for alarm in session.alarms],
            battery=session.battery,
        )
        if any(each.state in _HELD for each in session.queue):
            report.next = 'Tasks are held. Ask the user, and if they agree, follow "carry on".'
        if turn:
            _describe(turn, episode, report)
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
        elif turn and turn.state in _HELD:
            report.state = "held"
        elif turn and not episode:
            report.state = "running" if session.running in (turn, None) else "queued"
            report.next = "Call status with wait_seconds; or cancel."
        return report


async def _blocking(function: Callable[..., T], *args: Any) -> T:
    try:
        return await anyio.to_thread.run_sync(function, *args)
    except LookPlanGraphError as error:
        raise ToolError(str(error)) from None


def _describe(turn: Turn, episode: Episode | None, report: StatusReport) -> None:
    events = turn.log[:]
    acted = [ActionRecord(**event) for event in events if event["type"] == "acted"]
    goals = [event["words"] for event in events if event["type"] == "understood"]
    report.instruction, report.understood = turn.text, goals[-1] if goals else None
    report.actions = [_written(action) for action in acted[-LISTED_ACTIONS:]]
    if episode:
        report.outcome, report.message = episode.outcome.value, episode.message
        report.answer = episode.answer


def _written(action: ActionRecord) -> str:
    return str(action) if action.ok else f"{action} failed: {action.message}"


def _progress(event: Json, scene: Scene) -> str | None:
    match event["type"]:
        case "understood":
            return f"understood: {event['words']}"
        case "acting":
            return plainly(f"{event['do']}({', '.join(event['args'])})", scene)
        case "noted":
            return str(event["text"])
    return None
