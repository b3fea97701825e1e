"""The register of what the robot must put right, and of the alarms for what it could not."""

import secrets
import threading
from collections.abc import Iterable
from contextlib import suppress
from typing import Literal, Protocol

from pydantic import AwareDatetime, BaseModel, Field

from lookplangraph import clock
from lookplangraph.errors import InputError
from lookplangraph.scene.actions import Action, Verb, act


class Duty(BaseModel, frozen=True):
    """An appliance that the robot must switch off again, or a door that it must shut."""

    kind: Literal["duty"] = "duty"
    node: str
    do: Literal["turn_off", "close"]
    time: AwareDatetime = Field(default_factory=clock.now)

    @staticmethod
    def id_of(node: str, do: str) -> str:
        """Return the id of a duty. It is the same for all duties to do the same thing."""
        return f"{do}({node})"

    @property
    def id(self) -> str:
        """What the register and an alarm call this duty, such as `turn_off(stove)`."""
        return self.id_of(self.node, self.do)

    @property
    def action(self) -> Action:
        """The action that does this duty."""
        return act(Verb(self.do), self.node)


class Alarm(BaseModel, frozen=True):
    """Something that the robot could not put right. It stands until a person acknowledges it."""

    kind: Literal["alarm"] = "alarm"
    id: str = Field(default_factory=lambda: secrets.token_hex(4))
    text: str
    """What is wrong, and what a person should do."""
    duty: str | None = None
    """The id of the duty that was not done, unless the fault is in the robot itself."""
    time: AwareDatetime = Field(default_factory=clock.now)


class RegisterStore(Protocol):
    """Keeps a register's entries through a kill or a loss of power."""

    def read(self) -> Iterable[Duty | Alarm]:
        """Return every entry, the oldest first."""
        ...

    def write(self, entry: Duty | Alarm) -> None:
        """Add an entry, or replace the one with its id. It is on disk by the time this returns."""
        ...

    def erase(self, entry: Duty | Alarm) -> None:
        """Remove the entry with this one's id, if there is any."""
        ...


class SafetyRegister:
    """The open duties and alarms of one site. Threads may share it.

    Without a `store` they last as long as this object.
    """

    def __init__(self, store: RegisterStore | None = None) -> None:
        self._store = store
        self._lock = threading.RLock()
        self._entries: dict[str, Duty | Alarm] = {}
        if store is not None:
            self._entries = {entry.id: entry for entry in store.read()}

    @property
    def duties(self) -> list[Duty]:
        """What must still be put right, the oldest first."""
        with self._lock:
            return [entry for entry in self._entries.values() if isinstance(entry, Duty)]

    @property
    def alarms(self) -> list[Alarm]:
        """The alarms that no one has acknowledged, the oldest first."""
        with self._lock:
            return [entry for entry in self._entries.values() if isinstance(entry, Alarm)]

    def owes(self, action: Action) -> bool:
        """Whether an action is one of the open duties."""
        return any(duty.action == action for duty in self.duties)

    def undertake(self, duty: Duty) -> bool:
        """Write a duty down, and return whether it is new.

        If the store cannot be written, its error is raised, and the act must not follow.
        """
        with self._lock:
            if duty.id in self._entries:
                return False
            if self._store is not None:
                self._store.write(duty)
            self._entries[duty.id] = duty
            return True

    def discharge(self, duty_id: str) -> None:
        """Remove a duty. If the store fails to, no harm comes: it is merely done once more."""
        with self._lock:
            duty = self._entries.pop(duty_id, None)
            if duty and self._store is not None:
                with suppress(Exception):
                    self._store.erase(duty)

    def raise_alarm(self, text: str, duty: Duty | None = None) -> Alarm:
        """Raise an alarm. The same trouble has one alarm, however often it is met.

        A failed write loses nothing: the store still has the duty, which raises the alarm again.
        """
        with self._lock:
            alarm = Alarm(text=text, duty=duty.id if duty else None)
            for earlier in self.alarms:
                if (earlier.duty or earlier.text) == (alarm.duty or alarm.text):
                    alarm = earlier.model_copy(update={"text": text})
            self._entries[alarm.id] = alarm
            if self._store is not None:
                with suppress(Exception):
                    self._store.write(alarm)
            return alarm

    def acknowledge(self, alarm_id: str) -> Alarm:
        """Remove an alarm, and its duty too, since a person has taken charge of it."""
        with self._lock:
            alarm = self._entries.get(alarm_id)
            if not isinstance(alarm, Alarm):
                raise InputError(f"There is no open alarm {alarm_id[:40]}.")
            if alarm.duty:
                self.discharge(alarm.duty)
            if self._store is not None:
                self._store.erase(alarm)
            del self._entries[alarm_id]
            return alarm
