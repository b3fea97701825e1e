"""A simulated month of service through the console's routes, with kills at random moments.

Four people make requests, alone and in bursts. They also set rules, teach words and schedule tasks.
The robot has a battery and is driven over HTTP, so it outlives each kill. Every night, some things
are moved. The server is a real process with the embedded reader; only its clock is set from here.
"""

import argparse
import http.client
import json
import multiprocessing
import os
import random
import signal
import statistics
import sys
import tempfile
import threading
import time
from collections import Counter
from contextlib import ExitStack, closing, suppress
from datetime import datetime, timedelta
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from care_home import LONDON, Carer
from robot_support import serving as serving_robot
from support import scene_from

from lookplangraph import RobotWorld, Session, Site, clock, load_robot
from lookplangraph.frontends.console.routes import Console
from lookplangraph.frontends.console.server import listen, serving
from lookplangraph.language import understand
from lookplangraph.scene.node import Relation

START = datetime(2027, 3, 8, 7, 0, tzinfo=LONDON)
"""The clocks change on the month's twenty-first day."""
PEOPLE = {"edith": "sofa", "harold": "armchair", "tom": "counter", "noor": "desk"}
SPOTS = {"sofa": "lounge", "armchair": "lounge", "shelf": "lounge", "counter": "kitchen"}
SPOTS |= {"table": "kitchen", "desk": "office", "bench": "hall", "dresser": "bedroom"}
THINGS = "book vase newspaper towel pen umbrella hat candle banana apple plate pillow".split()
FORBIDDEN = "laptop wallet camera watch hammer scissors knife razor lighter stapler".split()
DAILY = {"magazine": ("every weekday at 8", "bench"), "blanket": ("every day at 7pm", "dresser")}
CONTEXT = multiprocessing.get_context("fork")
LOST = (OSError, http.client.HTTPException, json.JSONDecodeError)


def building():
    things, spots = [*THINGS, *FORBIDDEN, *DAILY], list(SPOTS)
    rooms = sorted(set(SPOTS.values()) - {"hall"})
    data = {
        "agent": {"at": "hall"},
        "places": [{"id": "hall", "connects": rooms}, *({"id": room} for room in rooms)],
        "people": [{"id": name, "at": spot} for name, spot in PEOPLE.items()],
        "assets": [{"id": spot, "place": room, "can": ["support"]} for spot, room in SPOTS.items()],
        "objects": [{"id": f"{t}_1", "ontop": spots[n % len(spots)]} for n, t in enumerate(things)],
    }
    data["assets"].append({"id": "dock", "place": "hall", "can": ["charge"]})
    return scene_from(json.dumps(data))


def serve(store, robot_url, seconds, port):
    """The server's process, as `lookplangraph serve` would run it."""
    with clock.set_to(datetime.fromtimestamp(seconds.value, LONDON)) as set_clock:
        session = Session(Site(building(), store), RobotWorld(load_robot(robot_url)))
        listener = listen("127.0.0.1", 0)
        with serving(Console(session), listener):
            port.value = listener.getsockname()[1]
            while True:
                set_clock.time = datetime.fromtimestamp(seconds.value, LONDON)
                time.sleep(0.02)


class Server:
    """Starts and kills the server. It is forked from a process that has the reader loaded."""

    def __init__(self, store, seconds):
        self.port, self.pid = CONTEXT.Value("i", 0, lock=False), 0
        self.pipe, far_end = CONTEXT.Pipe()
        self.parent = CONTEXT.Process(target=self.fork_on_demand, args=(far_end, store, seconds))
        self.parent.start()

    def fork_on_demand(self, pipe, store, seconds):
        os.environ["OMP_NUM_THREADS"] = "1"  # A pool of threads would not survive the fork.
        understand("Put the book on the desk", building())
        while robot_url := pipe.recv():
            server = CONTEXT.Process(target=serve, args=(store, robot_url, seconds, self.port))
            server.start()
            pipe.send(server.pid)
            server.join()
            pipe.send(server.exitcode)

    def start(self, robot_url):
        self.port.value = 0
        self.pipe.send(robot_url)
        self.pid = self.pipe.recv()
        while not self.port.value:
            assert not self.pipe.poll(0.02), "The server did not start."

    def kill(self):
        pid, self.pid = self.pid, 0
        if pid:
            os.kill(pid, signal.SIGKILL)
            assert self.pipe.recv() == -signal.SIGKILL

    def close(self):
        self.kill()
        self.pipe.send(None)


class Month:
    def __init__(self, server, seconds, robot, robot_url, seed):
        self.server, self.seconds, self.robot, self.robot_url = server, seconds, robot, robot_url
        self.rng = random.Random(seed)
        self.acknowledged, self.counts = {}, Counter()
        self.server.start(self.robot_url)

    def call(self, method, path, body=None):
        with closing(
            http.client.HTTPConnection("127.0.0.1", self.server.port.value, 300)
        ) as connection:
            connection.request(method, f"/v1/{path}", body and json.dumps(body))
            response = connection.getresponse()
            text = response.read()
        assert response.status in (200, 404), text
        if path.endswith(".jsonl"):
            return [json.loads(line) for line in text.splitlines()]
        return json.loads(text) if response.status == 200 else None

    def move_clock(self, day, hour):
        moment = (START + timedelta(days=day)).replace(hour=0) + timedelta(hours=hour)
        self.seconds.value = moment.timestamp()

    def settle(self):
        """Wait until all is done. Held tasks are released, and a question gets its first option."""
        for _ in range(20_000):
            state = self.call("GET", "state")
            for question in state["questions"]:
                self.counts["questions"] += 1
                self.call("POST", "answer", {"id": question["id"], "reply": question["options"][0]})
            for alarm in state["alarms"]:
                self.counts[f"alarm: {alarm['text'].split()[0]}"] += 1
                self.call("POST", f"alarms/{alarm['id']}/acknowledge")
            if any(each["state"] in ("held", "interrupted") for each in state["queue"]):
                self.counts["times that held tasks were offered"] += 1
                self.call("POST", "carry-on")
            elif not (state["busy"] or state["queue"]):
                return state
            time.sleep(0.05)
        raise AssertionError(f"The queue never emptied: {state['queue']}")

    def request(self, rng, number, thing):
        """One request as the body of a call."""
        draw, spot = rng.random(), rng.choice(list(SPOTS))
        if draw < 0.50:
            text = f"{rng.choice(['Put', 'Please put', 'Could you put'])} the {thing} on the {spot}"
        elif draw < 0.65:
            text = f"Bring me the {thing}"
        elif draw < 0.85:
            text = f"Where is the {thing}?"
        elif draw < 0.90:
            text = rng.choice(["What did you do this morning?", "Who asked for that?"])
        elif draw < 0.93:
            hours = f"between {number % 6 + 1}am and {number // 6 % 5 + 7}am"
            text = f"Never touch the {FORBIDDEN[number % len(FORBIDDEN)]} {hours}"
        elif draw < 0.96:
            word = "".join("bdfgklmnpz"[int(digit)] + "o" for digit in str(number))
            text = f"When I say {word}, I mean the {thing}"
        else:
            text = f"In ten minutes, put the {thing} on the {spot}"
        speaker, urgent = rng.choice(list(PEOPLE)), rng.random() < 0.05
        return {"id": f"r{number}", "text": text, "from": speaker, "urgent": urgent}

    def burst(self, requests, kill_after=None):
        """Send some requests at once and see them through, perhaps with a kill on the way."""
        first_call = len(self.robot.calls)
        killer = threading.Timer(kill_after or 0, self.server.kill)
        if kill_after is not None:
            killer.start()
            with suppress(*LOST):
                self.send(requests)
                self.settle()
            killer.join()
            self.server.start(self.robot_url)
            sent = [each for each in requests if each["id"] in self.acknowledged]
            self.counts["kills"] += 1
            self.counts["LOST requests"] += sum(
                not self.call("GET", f"runs/{r['id']}") for r in sent
            )
        self.send(requests)  # A client that is unsure sends everything again.
        self.settle()
        self.put_down_what_people_have()
        calls = Counter(self.robot.calls[first_call:])
        self.counts["RUN TWICE, by the robot's log"] += sum(
            count > 1 for call, count in calls.items() if call.startswith(("put_on", "hand_over"))
        )

    def put_down_what_people_have(self):
        for name, spot in PEOPLE.items():
            for thing in self.robot.scene.children(name):
                self.robot.scene.move(thing.id, spot, Relation.ONTOP)

    def send(self, requests):
        for request in requests:
            self.call("POST", "runs", request)
            self.acknowledged[request["id"]] = request

    def cpu_seconds(self):
        fields = Path(f"/proc/{self.server.pid}/stat").read_text().rpartition(")")[2].split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")

    def day(self, day, count, kills, rng):
        """Live through one day. It gives the server's CPU time and the wall time for a request."""
        for thing in rng.sample([*THINGS, *DAILY], 6):
            self.robot.scene.move(f"{thing}_1", rng.choice(list(SPOTS)), Relation.ONTOP)
        sizes = []
        while sum(sizes) < count:
            sizes.append(min(rng.choice([1, 1, 2, 3]), count - sum(sizes)))
        killed = self.rng.sample(range(len(sizes)), min(kills, len(sizes)))
        self.pass_time(day, 8, is_down=bool(kills) and self.rng.random() < 0.2)
        cpu, wall = 0.0, []
        for index, size in enumerate(sizes):
            self.pass_time(day, 8.5 + 10 * index / len(sizes))
            first = len(self.acknowledged)
            things = rng.sample(THINGS, size)
            requests = [self.request(rng, first + n, thing) for n, thing in enumerate(things)]
            began, used = time.perf_counter(), self.cpu_seconds()
            self.burst(requests, self.rng.uniform(0, 0.6 * size) if index in killed else None)
            wall += [(time.perf_counter() - began) / size] * size
            cpu += self.cpu_seconds() - used
        self.pass_time(day, 19)
        return cpu / count, statistics.mean(wall)

    def pass_time(self, day, hour, is_down=False):
        """Move the clock on, stopping at each schedule's time on the way."""
        now = self.seconds.value
        if is_down:
            self.server.kill()
            self.move_clock(day, hour + 0.25)
            self.server.start(self.robot_url)
            self.counts["kills over a scheduled time"] += 1
            return
        end = ((START + timedelta(days=day)).replace(hour=0) + timedelta(hours=hour)).timestamp()
        while due := [each for each in self.due_times() if each <= end]:
            now = self.seconds.value = max(now, min(due))
            while min(due) in self.due_times():
                time.sleep(0.05)
            time.sleep(0.05)
            self.settle()
        self.seconds.value = max(now, end)
        time.sleep(0.03)

    def due_times(self):
        schedules = self.call("GET", "state")["kept"]["schedule"]
        return [datetime.fromisoformat(each["due"]).timestamp() for each in schedules]

    def audit(self, days):
        """Count what is missing from the store, and what it has twice."""
        state, counts = self.settle(), self.counts
        turns = {turn["id"]: turn for turn in self.call("GET", "history.jsonl")}
        rules = {rule["text"] for rule in state["rules"]}
        taught = {word["text"] for word in state["kept"]["word"]}
        scheduled = [turn for turn in turns.values() if turn["scheduled"]]
        expected = sum((START + timedelta(days=day)).weekday() < 5 for day in range(days)) + days
        for request in self.acknowledged.values():
            text, turn = request["text"], turns.get(request["id"])
            counts["LOST requests"] += turn is None or turn["outcome"] is None
            counts[f"outcome: {turn and turn['outcome']}"] += 1
            if text.startswith("Never"):
                counts["rules"] += 1
                counts["LOST rules"] += text not in rules
            elif text.startswith("When I say"):
                counts["words"] += 1
                counts["LOST words"] += text.split()[3].rstrip(",") not in taught
            expected += text.startswith("In ten") and turn["message"].startswith("Scheduled")
        for turn in turns.values():
            types = Counter(event["type"] for event in turn["events"])
            counts["RUN TWICE, by the history"] += types["began"] > 1 or types["ended"] != 1
            counts["dockings"] += turn["own"]
        counts["scheduled times"] = expected
        counts["scheduled times LOST or run twice"] = abs(expected - len(scheduled))
        counts.update(f"scheduled: {turn['outcome']}" for turn in scheduled)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--days", type=int, default=30)
    parser.add_argument("--requests", type=int, default=1000)
    parser.add_argument("--kills", type=int, default=50, help="on days but the first and the last")
    parser.add_argument("--folder", default="/dev/shm", help="for the store; by default, in RAM")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    robot, lowest = Carer(building(), battery=1.0, drain=0.012), [1.0]
    status = robot.status
    robot.status = lambda: lowest.append(min(lowest.pop(), robot.battery)) or status()
    with ExitStack() as stack:
        store = Path(stack.enter_context(tempfile.TemporaryDirectory(dir=args.folder)), "memory.db")
        seconds = CONTEXT.Value("d", START.timestamp(), lock=False)
        server = stack.enter_context(closing(Server(store, seconds)))
        robot_url = stack.enter_context(serving_robot(robot)).url
        month = Month(server, seconds, robot, robot_url, args.seed)
        kills = Counter(1 + n % (args.days - 2) for n in range(args.kills))
        for number, (thing, (when, spot)) in enumerate(DAILY.items()):
            month.burst([{"id": f"s{number}", "text": f"Put the {thing} on the {spot} {when}"}])
        timings = []
        for day in range(args.days):
            count = (args.requests + args.days - 1 - day) // args.days
            is_timed = day in (0, args.days - 1)
            if is_timed:  # The two days have the same requests, and the reader is loaded for both.
                month.burst([{"id": f"w{day}", "text": "Go to the bench"}])
            rng = random.Random(args.seed if is_timed else f"{args.seed} {day}")
            timings.append(month.day(day, count, kills[day], rng))
            print(f"day {day + 1}: {len(month.acknowledged)} requests", file=sys.stderr)
        month.audit(args.days)
        size = store.stat().st_size
    print(f"{len(month.acknowledged)} requests acknowledged; the store has {size / 1e6:.1f} MB")
    for name, count in sorted(month.counts.items()):
        print(f"{name}: {count}")
    print(f"lowest battery: {lowest[0]:.0%}")
    for name, first, last in zip(["server CPU", "wall"], timings[0], timings[-1], strict=True):
        print(
            f"{name} s a request: day 1 {first:.3f}, last day {last:.3f}, {last / first:.2f} times"
        )


if __name__ == "__main__":
    main()
