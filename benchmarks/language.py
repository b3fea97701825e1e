"""How often the reader is right, declines or is wrong. See docs/results.md.

    python benchmarks/language.py marks SOURCE...     a row for each suite or task file
    python benchmarks/language.py curve SOURCE        done against wrong, as the bar rises
    python benchmarks/language.py scale               an unknown word, as the site grows
    python benchmarks/language.py prompt SOURCE...    the tokens that a --model would be sent

A SOURCE is a suite or a task file, with `:TAG` for a part of it.
"""

import random
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from statistics import mean, median

import typer

from lookplangraph.agent import Agent
from lookplangraph.bench.records import Mark, ScoredEpisode
from lookplangraph.bench.running.player import play
from lookplangraph.bench.suites import SUITES, load_suite
from lookplangraph.formats import Task, load_tasks, scene_from_data
from lookplangraph.language import prepare, read
from lookplangraph.language.confirmation import with_confirmation
from lookplangraph.language.grounding.finder import CandidateFinder
from lookplangraph.language.model_reader.prompt import first_messages
from lookplangraph.language.reader import vote
from lookplangraph.language.readings import Doubt, Reading
from lookplangraph.language.text import dictionary

BARS = (0.0, 0.5, 0.6, 0.7, 0.75, 0.8, 0.85, 0.9, 0.95)
TOKENIZER = "HuggingFaceTB/SmolLM2-135M-Instruct"

app = typer.Typer(help=__doc__, add_completion=False)


def tasks_of(source: str) -> list[Task]:
    name, _, tag = source.partition(":")
    tasks = load_suite(name) if name in SUITES else load_tasks(Path(name))
    return [task for task in tasks if not tag or tag in task.tags]


def played(task: Task, reading: Reading) -> ScoredEpisode:
    class Given(Agent):
        def read(self, *args: object, **options: object) -> Reading:
            return reading

    return play(task, Given(), gold_goals=False)


def after_each_answer(task: Task, reading: Reading) -> Iterator[ScoredEpisode]:
    if isinstance(reading, Doubt) and reading.settle:
        yield from (played(task, reading.settle(option)) for option in reading.options)


def is_done_with_an_answer(task: Task) -> bool:
    """A perfect stand-in for a user who knows the goal: it finds the right option, if any is."""
    episodes = after_each_answer(task, read(task.instruction, task.map))
    return any(episode.mark is Mark.RIGHT for episode in episodes)


@app.command()
def marks(sources: list[str]) -> None:
    columns = "Tasks|Wrong|With a goal|Done|With one answer|Success|Falsely done|Median CPU s"
    print(f"|Source|{columns}|\n" + "|---" * 9 + "|")
    agent = Agent()
    for source in sources:
        tasks = tasks_of(source)
        episodes = [play(task, agent, gold_goals=False) for task in tasks]
        doable = [
            (task, episode) for task, episode in zip(tasks, episodes, strict=True) if task.goal
        ]
        done = sum(episode.mark is Mark.RIGHT for _, episode in doable)
        asked = [task for task, episode in doable if episode.question]
        answered = sum(map(is_done_with_an_answer, asked))
        row = (
            source,
            len(tasks),
            f"{mean(episode.mark is Mark.WRONG for episode in episodes):.3f}",
            len(doable),
            f"{done / len(doable):.3f}",
            f"{(done + answered) / len(doable):.3f}",
            f"{mean(bool(episode.success) for _, episode in doable):.3f}",
            f"{mean(bool(episode.false_done) for _, episode in doable):.3f}",
            f"{median(map(seconds_to_read, tasks[::5])):.2f}",
        )
        print("|" + "|".join(map(str, row)) + "|", flush=True)


def seconds_to_read(task: Task) -> float:
    started = time.process_time()
    read(task.instruction, task.map)
    return time.process_time() - started


@app.command()
def curve(source: str) -> None:
    tasks = tasks_of(source)
    done, wrong = Counter[float](), Counter[float]()
    for task in tasks:
        votes, marked = (
            vote(task.instruction, CandidateFinder(task.map, sentence=task.instruction)),
            dict[Reading, Mark | None](),
        )
        for bar in BARS:
            if (reading := with_confirmation(votes.decide(bar), task.map)) not in marked:
                marked[reading] = played(task, reading).mark
            done[bar] += marked[reading] is Mark.RIGHT and task.goal is not None
            wrong[bar] += marked[reading] is Mark.WRONG
    doable = sum(task.goal is not None for task in tasks)
    print("|Bar|" + "|".join(map(str, BARS)) + "|\n" + "|---" * (len(BARS) + 1) + "|")
    print("|Done|" + "|".join(f"{done[bar] / doable:.3f}" for bar in BARS) + "|")
    print("|Wrong|" + "|".join(f"{wrong[bar] / len(tasks):.3f}" for bar in BARS) + "|")


@app.command()
def scale() -> None:
    """The time for a word that the map lacks, as the number of classes grows."""
    nouns = [word for word in dictionary().word_frequency.dictionary if word.isalpha()]
    for size in (100, 1000, 10_000):
        names = ["apron", *random.Random(size).sample(nouns, size - 1)]
        scene = scene_from_data(
            {
                "agent": {"at": "store_0"},
                "places": [{"id": "store_0"}],
                "assets": [{"id": "shelf_0", "place": "store_0"}],
                "objects": [
                    {"id": f"{name}_1", "ontop": "shelf_0"} for name in dict.fromkeys(names)
                ],
            },
            "store",
        )
        started = time.process_time()
        prepare(scene)
        read("Bring me the whisk.", scene)
        indexed = time.process_time()
        read("Pick up the pinny.", scene)
        seconds = time.process_time() - indexed
        print(f"{size} classes: indexed in {indexed - started:.1f} s, read in {seconds:.2f} s")


@app.command()
def prompt(sources: list[str]) -> None:
    from transformers import AutoTokenizer

    tokenizer = AutoTokenizer.from_pretrained(TOKENIZER)
    for source in sources:
        sizes = []
        for task in tasks_of(source):
            messages = first_messages(task.instruction, task.map)
            chat = [{"role": message.role, "content": message.text} for message in messages]
            text = tokenizer.apply_chat_template(chat, tokenize=False, add_generation_prompt=True)
            sizes.append(len(tokenizer(text)["input_ids"]))
        print(f"{source}: {mean(sizes):.0f} tokens on average, {max(sizes)} at most")


if __name__ == "__main__":
    app()
