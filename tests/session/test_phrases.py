"""The words that the session recognises for itself, and the near misses that it must not."""

from datetime import datetime

import pytest
from care_home import LONDON

from lookplangraph import InputError, clock
from lookplangraph.events import Questioned
from lookplangraph.session.phrases.answers import NoAnswerError, reply_to
from lookplangraph.session.phrases.stops import find_stop
from lookplangraph.session.phrases.times import find_time, next_time, timing_of


def phrases(text):
    """Split a block of text into phrases, at each bar and each line's end."""
    return [line.strip() for line in text.replace("\n", "|").split("|") if line.strip()]


@pytest.mark.parametrize(
    "words",
    phrases("""
    stop the robot | emergency stop | Stop, wrong one! | wait | no no no | STOOOOP!!! | stpo
    For God's sake stop | I want you to stop what you're doing | whoa whoa | Hold it right there
    No! | nooo | not that one | wrong mug | That's the wrong one | don't! | Don't do that
    leave it | never mind | ow, you're hurting me | Hang on, the cat's in there | look out
    no not the blue one | wait wait the other cup | cancel that | that's enough | e-stop | 🛑
    Please don't move | I've changed my mind | put that down | no that's Edith's | help
    """),
)
def test_anything_that_may_mean_stop_does(words):
    assert find_stop(words)


@pytest.mark.parametrize(
    "words",
    phrases("""
    Take the timetable to the bus stop | Bring the door stop | Fetch the emergency kit
    No rush, but bring the tea | Nobody may open the safe | No one may open the safe
    Hold the door open | Leave the mug on the desk | Don't touch the vase | Turn off the lamp
    Put the wrong ones in the bin | Where is the stopwatch? | Thanks | yes | carry on | it
    Do not move the Arduino, it's half wired | Shut down the computer
    Put it down on the desk | Help me find my glasses | Wait in the hall | Is the light off?
    """),
)
def test_an_ordinary_request_is_no_stop(words):
    assert find_stop(words) is None


@pytest.mark.parametrize(
    ("words", "reply"),
    [
        ("the red one", "the red mug on the table"),
        ("No, I meant the blue one, please", "the blue mug on the shelf"),
        ("2", "the blue mug on the shelf"),
        ("The first", "the red mug on the table"),
        ("I don't mind", None),
        ("neither", "none of these"),
        ("not the red one", NoAnswerError),
        ("yes", NoAnswerError),
        ("Put the red mug on the shelf", NoAnswerError),
        ("the mug", NoAnswerError),
    ],
)
def test_an_answer_is_known_by_its_words(words, reply):
    options = "the red mug on the table", "the blue mug on the shelf", "none of these"
    question = Questioned("id", "Which mug?", options)
    if reply is NoAnswerError:
        with pytest.raises(NoAnswerError):
            reply_to(question, words)
    else:
        assert reply_to(question, words) == reply


@pytest.mark.parametrize(
    ("words", "due"),
    [
        ("Bring tea at six", "Mon 04 18:00"),
        ("Bring tea at ten", "Mon 04 10:00"),
        ("Bring tea at 8 o'clock, please", "Mon 04 20:00"),
        ("At 6:30 a.m., bring tea", "Tue 05 06:30"),
        ("Bring tea at half past three", "Mon 04 15:30"),
        ("Bring tea at a quarter to five this afternoon", "Mon 04 16:45"),
        ("Bring tea at six thirty", "Mon 04 18:30"),
        ("Bring tea at 17.05", "Mon 04 17:05"),
        ("Bring tea at 06:30pm", "Mon 04 18:30"),
        ("Bring tea at noon", "Mon 04 12:00"),
        ("Bring tea at midnight", "Tue 05 00:00"),
        ("Bring tea in ten minutes", "Mon 04 09:10"),
        ("In half an hour bring tea", "Mon 04 09:30"),
        ("Bring tea in an hour and a half", "Mon 04 10:30"),
        ("Bring tea in 2 hours and 5 mins", "Mon 04 11:05"),
        ("Bring tea twenty-five minutes from now", "Mon 04 09:25"),
        ("Tomorrow morning, bring tea at six", "Tue 05 06:00"),
        ("Bring tea tonight at nine", "Mon 04 21:00"),
        ("Bring tea on Friday at 3", "Fri 08 15:00"),
        ("Bring tea on Friday night at midnight", "Sat 09 00:00"),
        ("Bring tea on Friday at 1 at night", "Sat 09 01:00"),
        ("Bring tea every Friday night at 1am", "Sat 09 01:00"),
        ("Bring tea on Monday at 8", "Mon 11 08:00"),
        ("Bring tea at 7pm on the 20th of January", "Wed 20 19:00"),
        ("Bring tea every weekday at 8", "Tue 05 08:00"),
        ("Every evening at seven, bring tea", "Mon 04 19:00"),
        ("Bring tea on Saturdays and Sundays at 9am", "Sat 09 09:00"),
        ("Bring tea every two hours", "Mon 04 11:00"),
        ("Bring tea every half hour", "Mon 04 09:30"),
    ],
)
def test_a_time_is_found_and_the_rest_is_kept(time, words, due):
    phrase = find_time(words)
    assert phrase.rest.lower().removesuffix(" please") == "bring tea"
    assert f"{timing_of(phrase, clock.now()).due.astimezone(LONDON):%a %d %H:%M}" == due


@pytest.mark.parametrize(
    "words",
    phrases("""
    Heat the soup for two minutes | Put it at one end of the table | Bring today's paper
    Keep it at six degrees | Take it to Tom at table 6 | Bring the mug that I used this morning
    Bring the 6pm pills | Put it in two boxes | Bring every mug
    """),
)
def test_a_number_or_a_day_is_not_always_a_time(words):
    assert find_time(words) is None


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("Bring tea tomorrow", "what time"),
        ("Bring tea every morning", "what time"),
        ("Bring tea at 8am and at 6pm", "more than one"),
        ("Bring tea today at 7am", "has passed"),
        ("Bring tea at 25:00", "no time of day"),
        ("Bring tea on Friday at 24:00", "no time of day"),
        ("Bring tea at 9am on 31 February", "no date"),
        ("Bring tea in 9999 weeks", "at most"),
    ],
)
def test_a_time_that_cannot_be_kept_is_told_why(time, words, cause):
    with pytest.raises(InputError, match=cause):
        timing_of(find_time(words), clock.now())


@pytest.mark.parametrize(
    ("words", "day", "times"),
    [
        ("every day at 8", (3, 27), ["28 08:00 BST", "29 08:00 BST"]),
        ("every day at 1:30am", (3, 27), ["28 02:30 BST", "29 01:30 BST"]),
        ("every day at 1:30am", (10, 30), ["31 01:30 BST", "01 01:30 GMT"]),
        ("every 12 hours", (10, 30), ["31 00:00 BST", "31 11:00 GMT"]),
    ],
)
def test_a_schedule_runs_once_when_the_clocks_change(words, day, times):
    with clock.set_to(datetime(2027, *day, 12, tzinfo=LONDON)):
        timing = timing_of(find_time(f"Bring tea {words}"), clock.now())
        following = next_time(timing.repeats, timing.start, timing.due)[1]
    assert [f"{due.astimezone(LONDON):%d %H:%M %Z}" for due in (timing.due, following)] == times
