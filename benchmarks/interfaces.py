"""Times one spoken request through each interface, on a small and a large site.

    python benchmarks/interfaces.py
    tests/ros/isolated.sh python benchmarks/interfaces.py --only ros

`first` runs from the start of the process to the end of its first request, and `later` is the
mean of its next three. Both are the CPU time of that process, with the graph world as its robot.
`sight` is a task with the embedded vision and a class that is not built in, and `looks` times
single looks.
"""

import argparse
import json
import os
import resource
import socket
import statistics
import subprocess
import sys
import tempfile
import time
import urllib.request
from contextlib import contextmanager, suppress
from pathlib import Path

ROOT = Path(__file__).parents[1]
DEMO = ROOT / "src" / "lookplangraph" / "demo"
REQUESTS = [f"Put the {thing} on the trolley" for thing in ("teapot", "kettle", "laptop", "banana")]
FURNITURE = ("table", "desk", "shelf", "nightstand")
THINGS = ("book", "towel", "cup", "pillow", "comb", "glasses", "remote", "slipper")
SITES = {"small": 3, "large": 150}
"""Rooms, each with 4 pieces of furniture and 32 things."""
RUNNING = []

PYTHON = """
import sys, lookplangraph as lpg
scene, agent = lpg.load_scene(sys.argv[1]), lpg.Agent()
for line in sys.stdin:
    print(agent.run(line.strip(), scene, lpg.GraphWorld(scene.copy())).outcome, flush=True)
"""
LOOKS = """
import sys
from lookplangraph.models.usage import Usage
from lookplangraph.perception import Query, load_vision
from lookplangraph.perception.images import load_image
vision, picture = load_vision("embedded"), load_image(sys.argv[1])
print("ready", flush=True)
for line in sys.stdin:
    print("done" if vision.see([picture], Query(), Usage()).sightings else "blind", flush=True)
"""


def care_home(rooms):
    """Generate a site with a corridor and so many furnished rooms."""
    places = [{"id": "corridor", "connects": [f"room_{n}" for n in range(rooms)]}]
    assets = [{"id": "trolley", "place": "corridor", "can": ["support"]}]
    objects = [{"id": request.split()[2], "ontop": "table_0"} for request in REQUESTS]
    for room in range(rooms):
        places.append({"id": f"room_{room}"})
        for number, kind in enumerate(FURNITURE):
            assets.append({"id": f"{kind}_{room}", "place": f"room_{room}"})
            objects += [
                {"id": f"{thing}_{4 * room + number}", "ontop": f"{kind}_{room}"}
                for thing in THINGS
            ]
    return {"agent": {"at": "corridor"}, "places": places, "assets": assets, "objects": objects}


@contextmanager
def started(*arguments):
    """Start a Python process whose CPU time is counted, and kill it afterwards."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen([sys.executable, *map(str, arguments)], text=True, **pipes) as process:
        RUNNING.append(process)
        try:
            yield process
        finally:
            RUNNING.remove(process)
            process.kill()


def when_ready(attempt):
    """Try something until it gives an answer, for up to five minutes."""
    for _ in range(6_000):
        with suppress(OSError):
            if answer := attempt():
                return answer
        time.sleep(0.05)
    raise TimeoutError


def command(scene, *options, request=REQUESTS[0]):
    """Send one request through `lookplangraph run`. Like each interface below, yield outcomes."""
    line = [sys.executable, "-m", "lookplangraph", "run", scene, request, "--json", *options]
    yield json.loads(subprocess.run(line, capture_output=True).stdout)["outcome"]


def sight(_):
    """The thing is not in the pictures, so the robot looks everywhere."""
    options = "--photos", DEMO / "pictures", "--goal", "holding(otoscope)"
    [outcome] = command(DEMO / "map.yaml", *options, request="")
    yield "done" if outcome in ("not_found", "gave_up") else outcome


def replies(process):
    """Send each request to a process's standard input, and yield the line that it answers."""
    for request in REQUESTS:
        print(request, file=process.stdin, flush=True)
        yield process.stdout.readline().strip()


def python(scene):
    with started("-c", PYTHON, scene) as process:
        yield from replies(process)


def looks(_):
    with started("-c", LOOKS, DEMO / "pictures" / "desk.jpg") as process:
        yield process.stdout.readline().strip()
        yield from replies(process)


def console(scene):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]

    def call(path, **body):
        data = json.dumps(body).encode() if body else None
        url = f"http://127.0.0.1:{port}/v1/{path}"
        request = urllib.request.Request(url, data, {"Content-Type": "application/json"})
        with urllib.request.urlopen(request) as response:
            return json.load(response)

    def outcome(run):
        ends = (event for event in call(f"runs/{run}")["events"] if event["type"] == "ended")
        return next((event.get("episode", event)["outcome"] for event in ends), None)

    with started("-m", "lookplangraph", "serve", scene, "--port", port, "--pace", 0):
        for request in REQUESTS:
            run = when_ready(lambda request=request: call("runs", text=request))["id"]
            yield when_ready(lambda run=run: outcome(run))


def mcp(scene):
    with started("-m", "lookplangraph", "mcp", scene) as process:

        def send(method, **fields):
            message = {"jsonrpc": "2.0", "method": method, **fields}
            print(json.dumps(message), file=process.stdin, flush=True)

        def call(method, **params):
            send(method, id=1, params=params)
            return next(each for each in map(json.loads, process.stdout) if "id" in each)["result"]

        client = {"name": "benchmark", "version": "1"}
        call("initialize", protocolVersion="2025-06-18", capabilities={}, clientInfo=client)
        send("notifications/initialized")
        for request in REQUESTS:
            result = call("tools/call", name="follow", arguments={"instruction": request})
            yield result["structuredContent"]["outcome"]


def ros(scene):
    from lookplangraph.robots.ros2.ros_node import RosNode, interface, ros

    client, kind = RosNode("client"), "lookplangraph_interfaces/action/FollowInstruction"
    name, kind = f"agent_{time.monotonic_ns()}", interface(kind)
    action_client = ros("rclpy.action").ActionClient
    action = client.call(action_client, client.node, kind, f"{name}/follow_instruction")
    with started("-m", "lookplangraph", "ros", scene, "--ros-args", "-r", f"__node:={name}"):
        when_ready(action.server_is_ready)
        for request in REQUESTS:
            sent = client.call(action.send_goal_async, kind.Goal(instruction=request))
            when_ready(sent.done)
            ending = client.call(sent.result().get_result_async)
            when_ready(ending.done)
            yield ending.result().result.outcome
    client.close()


INTERFACES = {each.__name__: each for each in (command, python, console, mcp, ros, sight, looks)}


def cpu_seconds():
    """Add up the CPU time of the timed processes, ended or still running. It needs Linux."""
    ended = resource.getrusage(resource.RUSAGE_CHILDREN)
    ticks = 0
    for process in RUNNING:
        fields = Path(f"/proc/{process.pid}/stat").read_text().rpartition(")")[2].split()
        ticks += int(fields[11]) + int(fields[12])
    return ended.ru_utime + ended.ru_stime + ticks / os.sysconf("SC_CLK_TCK")


def measure(interface, scene):
    """Time one interface, and print JSON. It has its own process, for its own peak memory."""
    os.environ["PYTHONPATH"] = str(ROOT.resolve() / "src")
    seconds, last = [], cpu_seconds()
    for outcome in INTERFACES[interface](scene):
        assert outcome in ("done", "ready"), outcome
        seconds += [cpu_seconds() - last] if outcome == "done" else []
        last = cpu_seconds()
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024
    print(json.dumps([seconds[0], statistics.mean(seconds[1:] or [float("nan")]), peak]))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=INTERFACES)
    parser.add_argument("--repeats", type=int, default=3, help="the least of each figure is shown")
    parser.add_argument("--measure", nargs=2, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.measure:
        return measure(*arguments.measure)
    with tempfile.TemporaryDirectory() as folder:
        # Compiled code is kept, as it is in an installed package.
        os.environ.setdefault("PYTHONPYCACHEPREFIX", folder)
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        for interface in arguments.only or [name for name in INTERFACES if name != "ros"]:
            sites = {"demo": 0} if interface in ("sight", "looks") else SITES
            for size, rooms in sites.items():
                scene = Path(folder, f"{size}.json")
                scene.write_text(json.dumps(care_home(rooms)))
                line = [sys.executable, __file__, "--measure", interface, scene]
                runs = [subprocess.check_output(line) for _ in range(arguments.repeats)]
                first, later, memory = map(min, zip(*map(json.loads, runs), strict=True))
                print(
                    f"{interface:8}{size:6} first {first:5.2f} s, later "
                    f"{later:5.2f} s, {memory:5.0f} MB",
                    flush=True,
                )
    return None


if __name__ == "__main__":
    main()
