"""Compares number formats of a local model with float32, in CPU time and in what is chosen.

    OMP_NUM_THREADS=1 python benchmarks/number_formats.py [--model HUB_ID] [--steps N] [FORMAT ...]

Each step is a planner-like prompt: a shared introduction, then a random scene and task, with every
action on that scene as a choice. Free text is then written by one thread and by four.
"""

import argparse
import os
import random
import time
from concurrent.futures import ThreadPoolExecutor

from lookplangraph.models import DEFAULT_MODEL, Message, Request, load_model

THINGS = ["mug", "apple", "book", "knife", "towel", "bowl", "phone", "bread", "candle", "sponge"]
ASSETS = ["table", "shelf", "counter", "sofa", "desk", "bed"]
INTRODUCTION = """You control a robot with one hand. Reply with its next action: goto(asset), \
pick_up(object), put_on(object, asset) or done. Pick an object up before you put it somewhere."""


def step(chance):
    """A request, and the manipulation that its task needs next."""
    things = [f"{name}_{chance.randint(1, 3)}" for name in chance.sample(THINGS, 4)]
    assets = [f"{name}_{chance.randint(1, 3)}" for name in chance.sample(ASSETS, 3)]
    wanted, held = chance.choice(things), chance.random() < 0.5
    lying = [thing for thing in things if not (held and thing == wanted)]
    lines = [f"{thing} is on {chance.choice(assets[1:])}." for thing in lying]
    lines += [f"You hold {wanted if held else 'nothing'}.", f"Task: put {wanted} on {assets[0]}."]
    choices = [f"goto({asset})" for asset in assets] + [f"pick_up({thing})" for thing in things]
    choices += [f"put_on({thing}, {asset})" for thing in things for asset in assets]
    messages = [Message("system", INTRODUCTION), Message("user", "\n".join(lines))]
    right = f"put_on({wanted}, {assets[0]})" if held else f"pick_up({wanted})"
    return Request(messages, choices=[*choices, "done"]), right


def timed(model, requests, threads=1):
    start = time.process_time()
    with ThreadPoolExecutor(threads) as pool:
        replies = list(pool.map(model.complete, requests))
    return replies, time.process_time() - start


def measure(spec, number_format, steps):
    os.environ["LOOKPLANGRAPH_NUMBER_FORMAT"] = number_format
    model = load_model(spec, cache=False)
    chance = random.Random(0)
    _, loading = timed(model, [step(chance)[0]])
    requests, rights = zip(*(step(chance) for _ in range(steps)), strict=True)
    chosen, choosing = timed(model, requests)
    right = sum(reply.text == action for reply, action in zip(chosen, rights, strict=True))
    stories = [Request([Message("user", f"Describe a {name}.")], 8) for name in THINGS[:4]]
    timed(model, [Request(story.messages, 1) for story in stories])  # time the writing alone
    alone, serial = timed(model, stories)
    together, batched = timed(model, stories, threads=4)
    written = sum(reply.completion_tokens for reply in alone)
    print(
        f"{number_format}: first call {loading:.1f} s, {choosing / steps:.2f} s a choice, "
        f"{serial / written:.3f} s a written token, {batched / written:.3f} s with four threads "
        f"({'same' if alone == together else 'other'} text), {right} of {steps} choices right",
        flush=True,
    )
    return [reply.text for reply in chosen]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("formats", nargs="*", default=["int8"])
    parser.add_argument("--model", default=DEFAULT_MODEL.removeprefix("local:"))
    parser.add_argument("--steps", type=int, default=24)
    options = parser.parse_args()
    exact = measure(f"local:{options.model}", "float32", options.steps)
    for number_format in options.formats:
        chosen = measure(f"local:{options.model}", number_format, options.steps)
        same = sum(mine == theirs for mine, theirs in zip(chosen, exact, strict=True))
        print(f"{number_format}: {same} of {options.steps} choices as in float32")


if __name__ == "__main__":
    main()
