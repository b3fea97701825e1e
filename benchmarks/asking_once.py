"""Replays a file of requests twice, and counts the questions that are asked again.

Each request meets a fresh copy of its map, and only the taught words are carried over. A stand-in
person, who knows the request's goal, picks the option that names most of the goal's things.
"""

import argparse
from collections import Counter, defaultdict
from pathlib import Path

from lookplangraph import Session, Site
from lookplangraph.formats import load_tasks
from lookplangraph.scene.goals import matching, parse_goal, selectors
from lookplangraph.scene.wording import label
from lookplangraph.session.listing import keywords


def chosen(question, task):
    """The option with the greatest share of its words among those of the goal's things."""
    if question.free or not task.goal:
        return None
    goal = parse_goal(task.goal, task.map.domain)
    nodes = [node for selector in selectors(goal) for node in matching(selector, task.map)]
    known = keywords(" ".join(label(node, task.map) for node in nodes))
    shares = {o: len(keywords(o) & known) / (len(keywords(o)) or 1) for o in question.options}
    best = max(shares, key=shares.get)
    return best if shares[best] else question.options[-1]


def play(task, taught):
    """The questions about a request's meaning, and the words that their answers taught."""
    site, asked = Site(task.map), []
    for word in taught.values():
        site.words.put(word)
    with Session(site) as session:
        turn = session.say(task.instruction)
        for event in turn.events():
            if event.type == "began":
                break
            if event.type == "question":
                asked.append(event)
                session.answer(event.id, chosen(event, task))
    new = {word.id: word for word in site.words if word.id not in taught}
    taught.update(new)
    return asked, [word.phrase for word in new.values()]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tasks", type=Path)
    tasks = load_tasks(parser.parse_args().tasks)
    taught, counts, asking = defaultdict(dict), Counter(requests=len(tasks)), []
    for task in tasks:
        asked, learned = play(task, taught[task.id.rpartition("-")[0]])
        if asked:
            asking.append((task, learned))
            counts["first pass: requests that were asked about"] += 1
            counts["first pass: of them, the answer taught a word"] += bool(learned)
    for task, learned in asking:
        asked, _ = play(task, taught[task.id.rpartition("-")[0]])
        counts["second pass: requests that were asked about"] += bool(asked)
        counts["second pass: of them, one that had taught a word"] += bool(asked and learned)
        for question in asked:
            print(f"{task.id} {learned} {task.instruction!r}: {question.text} {question.options}")
    for name, count in counts.items():
        print(f"{name}: {count}")


if __name__ == "__main__":
    main()
