"""Judging a run: one order of the edits must explain every answer, at a moment within its call.

The journal proposes the order. What each edit did is taken from the request, and not from the journal.
"""

import bisect
import itertools
import json
import re
from collections import Counter, defaultdict

from benchmarks.soak.script import LAST_EDIT, MARK, PLACES, QUESTIONS, USES_JVM

_NOTHING_TO_DO = re.compile(
    r"INVALID_PARAMS: (There is no edit.* to (un|re)do|The history has no edit|Edit \d+ is already reverted)"
)
_IN_THE_WAY = re.compile(r"EDIT_IN_THE_WAY: Edit (\d+) cannot be reverted: edit (\d+) ")
_DEATH = "The JVM worker ended"
_TAKES_BACK = ("undo", "step back", "revert")


def blanked(text):
    return MARK.sub(r"Z\1v", text)


def marks(text):
    return {(int(place), int(version)) for place, version in MARK.findall(text)}


class Model:
    def __init__(self, calls, journal, expected, kills):
        """`expected` has each question's answer from a quiet process; `kills` the times of the kills."""
        self.wrong, self.lost, self.counts = [], [], Counter()
        self.history = []
        """The ids of the edits that stand at the end."""
        self._expected, self._kills = expected, kills
        self._writes, self._before, self._authors = {}, {}, {}
        self._states, self._makers = [], []
        done = [call for call in calls if not call.error]
        self._replay([call for call in done if call.kind not in QUESTIONS], journal)
        # A step lies before a moment if it, or a later one, had been answered by then.
        self._answered = list(itertools.accumulate((call.ended for call in self._makers[::-1]), min))[::-1]
        self._asked = list(itertools.accumulate((call.started for call in self._makers), max))
        for call, asked in zip(self._makers, self._asked, strict=True):
            if call.ended < asked:
                self.wrong.append(f"An edit stands after one that was asked for later: {call}")
        for call in calls:
            if call.error:
                self._judge_error(call)
            elif call.kind in QUESTIONS:
                self.judge_answer(call)

    def judge_answer(self, call):
        answer, expected = blanked(call.answer), blanked(self._expected[call.kind, call.request])
        if _DEATH in call.answer and self._was_struck(call):
            self.counts["fell back"] += 1
        elif answer != expected:
            at = len(list(itertools.takewhile(bool, map(str.__eq__, answer, expected))))
            difference = f"{answer[at : at + 200]!r} in place of {expected[at : at + 200]!r}"
            self.wrong.append(f"{call[:5]} was answered with {difference}")
            return
        first = bisect.bisect_left(self._answered, call.started)
        last = bisect.bisect_right(self._asked, call.ended)
        seen = marks(call.answer)
        self.counts["answers"] += 1
        self.counts["marks"] += len(seen)
        self.counts["overlapped"] += last > first
        if not any(seen <= state.items() for state in self._states[first : last + 1]):
            stale = sorted(seen - self._states[first].items())
            self.wrong.append(f"No moment of the call had these marks: {stale} in {call[:5]}")

    def _replay(self, edits, journal):
        waiting = defaultdict(list)
        for call in sorted(edits, key=lambda call: call.ended):
            subject = call.request if call.kind == "revert" else call.answer
            waiting[call.kind in _TAKES_BACK, subject].append(call)
        state = dict.fromkeys(range(len(PLACES)), 0) | {LAST_EDIT: len(PLACES)}
        self.history = list(range(1, len(PLACES) + 1))
        self._states.append(state)
        for line in journal[1 + len(PLACES) :]:
            step = json.loads(line)
            added, removed = step["add"], self.history[step["keep"] :]
            if len(added) + len(removed) != 1:
                self.lost.append(f"A step of the journal is not one edit: {line[:300]}")
                return
            edit = added[0]["id"] if added else removed[0]
            reverted = added[0]["arguments"].get("edit_id") if added and edit not in self._writes else None
            key = (not added or bool(reverted), reverted or edit)
            if not waiting[key]:
                self.wrong.append(f"The journal has a step that nobody was told of: {line[:300]}")
                return
            call = waiting[key].pop(0)
            if call.kind == "undo" and self._authors.get(call.answer) != call.actor:
                self.wrong.append(f"An agent took back another's edit: {call}")
            if added and edit not in self._writes:
                self._writes[edit] = self._before[reverted] if reverted else dict(call.request)
                self._before[edit] = {place: state[place] for place in self._writes[edit]}
                self._authors[edit] = call.actor
            self.history[step["keep"] :] = [edit] if added else []
            state = state | (self._writes if added else self._before)[edit] | {LAST_EDIT: self.history[-1]}
            self._states.append(state)
            self._makers.append(call)
        self.counts["edits"] = len(self._makers)
        self.lost += [f"The journal lacks {call}" for calls in waiting.values() for call in calls]

    def authors(self):
        return [self._authors.get(edit, "analyst") for edit in self.history]

    def _judge_error(self, call):
        in_the_way = _IN_THE_WAY.match(call.error)
        if call.error.startswith("WORKER_DIED") and self._was_struck(call):
            self.counts["died"] += 1
        elif in_the_way and self._conflict(*map(int, in_the_way.groups())):
            self.counts["in the way"] += 1
        elif _NOTHING_TO_DO.match(call.error):
            self.counts["nothing to do"] += 1
        else:
            self.wrong.append(f"An error with no cause: {call}")

    def _conflict(self, edit, later):
        return edit < later and self._writes.get(edit, {}).keys() & self._writes.get(later, {}).keys()

    def _was_struck(self, call):
        """Whether the call was in flight between a kill's signal and the end of the process."""
        overlaps = (call.started <= dead and signalled <= call.ended for signalled, dead in self._kills)
        return call.kind in USES_JVM and any(overlaps)
