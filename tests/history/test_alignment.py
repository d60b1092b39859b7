import random

from ctxgit.history.alignment import exact_edits, follow, rough_edits


def test_edits_rebuild_the_new_text_and_unedited_lines_are_followed():
    chance = random.Random(0)
    for _ in range(200):
        words = ["", "}", *(f"statement number {n}" for n in range(chance.choice((3, 500))))]
        old = chance.choices(words, k=chance.choice((0, 5, 700)))
        new = list(old)
        for _ in range(chance.randrange(6)):
            start = chance.randint(0, len(new))
            new[start : start + chance.choice((0, 1, 90))] = chance.choices(
                words, k=chance.choice((0, 2, 60))
            )
        for edits in (rough_edits(old, new), exact_edits(old, new)):
            rebuilt = list(old)
            for before, after in reversed(edits):
                rebuilt[before.start : before.stop] = new[after.start : after.stop]
            assert rebuilt == new
            unedited = set(range(len(old))).difference(*(edit.old for edit in edits))
            assert all([new[place] for place in follow(index, edits)] == [old[index]] for index in unedited)
