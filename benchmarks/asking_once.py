"""Replays a file of requests twice, and counts the questions that are asked again.

Each request meets a fresh copy of its map, and only the taught words are carried over. A stand-in
person, who knows the request's goal, picks the option that names most of the goal's things, and
agrees to whatever is read back.
"""

import argparse
from collections import Counter, defaultdict
from pathlib import Path

from lookplangraph import Session, Site
from lookplangraph.formats import load_tasks
from lookplangraph.scene.goals import matching, parse_goal, selectors
from lookplangraph.scene.wording import label
from lookplangraph.session.listing import keywords

ABOUT_A_WORD = "I am not sure what you mean by"
NO_THING = ("none of these", "another")


def chosen(question, task):
    """The option with the greatest share of its words among those of the goal's things."""
    if question.free or not task.goal:
        return None
    if "yes" in question.options:
        return "yes"
    goal = parse_goal(task.goal, task.map.domain)
    nodes = [node for selector in selectors(goal) for node in matching(selector, task.map)]
    known = keywords(" ".join(label(node, task.map) for node in nodes))
    shares = {o: len(keywords(o) & known) / (len(keywords(o)) or 1) for o in question.options}
    best = max(shares, key=shares.get)
    return best if shares[best] else question.options[-1]


def play(task, taught):
    """Each question about a request's meaning with its answer, and the reading that came of it."""
    site, asked = Site(task.map), {}
    for word in taught.values():
        site.words.put(word)
    with Session(site) as session:
        turn = session.say(task.instruction)
        for event in turn.events():
            if event.type == "began":
                break
            if event.type == "question":
                asked[event.text] = chosen(event, task)
                session.answer(event.id, asked[event.text])
    taught.update({word.id: word for word in site.words})
    return asked, turn.record.understood


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tasks", type=Path)
    tasks = load_tasks(parser.parse_args().tasks)
    taught, counts = defaultdict(dict), Counter(requests=len(tasks))
    first, second = (
        [play(task, taught[task.id.rpartition("-")[0]]) for task in tasks] for _ in range(2)
    )
    for task, (asked, reading), (again, later) in zip(tasks, first, second, strict=True):
        counts["questions in the first pass"] += len(asked)
        counts["questions in the second pass"] += len(again)
        for text, reply in asked.items():
            if text.startswith(ABOUT_A_WORD) and reply and not reply.startswith(NO_THING):
                counts["questions about a word that were answered with a thing"] += 1
                counts["of those, asked again"] += text in again
                if text in again:
                    print(f"again: {task.instruction!r}: {text} {reply!r}")
        if not asked and reading != later:
            counts["other requests that a taught word changed"] += 1
            print(f"changed: {task.instruction!r}: {reading!r}, then {later!r}")
    print("taught:", {w.phrase: w.means for words in taught.values() for w in words.values()})
    for name, count in counts.items():
        print(f"{name}: {count}")


if __name__ == "__main__":
    main()
