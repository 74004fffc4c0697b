"""What a model's cosines mean. A young blog has too few pairs of posts to show that by itself."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

#: Model-written. Two short posts on each of four subjects.
REFERENCE_TEXTS = (
    "A week in Lisbon\n"
    "We took the night train and stayed in a small guesthouse above the harbour. Most days began with a "
    "tram ride and ended at a viewpoint. I had planned far too much, so we dropped two museums and spent an "
    "afternoon at the beach instead. Next time I would book the room earlier, and pack better shoes.",
    "Travelling with one bag\n"
    "After an airline lost my suitcase, I decided to try a whole trip with hand luggage. Three shirts are "
    "enough if the hotel has a sink. The hard part was leaving the guidebooks at home. Airports are much "
    "quicker now, and I no longer mind changing trains or walking from the station.",
    "Finding a slow query\n"
    "One page of our application took eight seconds to load, and nobody knew why. The database log showed a "
    "full scan of the orders table on every request. I added an index on two columns and rewrote a join. It "
    "now takes forty milliseconds, and we have an alert for the next time.",
    "Changing a schema without downtime\n"
    "Last month we had to rename a column in a table with millions of rows. We did it in three releases: "
    "write to both columns, copy the old data in batches, then drop the original. It took longer than one "
    "SQL script would have, but the server never had to stop.",
    "My first year at the piano\n"
    "I started lessons at forty, and could not read a note. Twenty minutes every morning turned out to work "
    "better than two hours on Sunday. My left hand is still slow, but I can play a short piece by Bach from "
    "memory. My teacher says that scales come next.",
    "Learning songs by ear\n"
    "For years I played the guitar only from printed chords. This winter I tried working them out from "
    "recordings. It helps to find the bass line first and to sing the melody before playing it. The first "
    "tune took a week of practice, and the latest took one evening.",
    "Training for a half marathon\n"
    "In March I could barely jog around the park. I followed a plan of twelve weeks, with three easy runs "
    "and a long one at the weekend. The mistake I kept making was to start too fast. On race day it rained, "
    "and I finished in just over two hours.",
    "Coming back from a knee injury\n"
    "The pain began on a downhill run, and I ignored it for a month. The physiotherapist gave me exercises "
    "for the hips and told me to halve my distance. It was dull, but it worked. I now warm up properly, and "
    "add only a few kilometres each week.",
)


class Reference(NamedTuple):
    """The mean cosine of two posts on different subjects, and of two on the same subject."""

    unrelated: float
    related: float

    @property
    def tells_subjects_apart(self) -> bool:
        """A model may fail at that because it is broken, or because it knows no English."""
        return self.related - self.unrelated > 0.1 * (1 - self.unrelated)

    def place(self, cosines: NDArray[np.floating]) -> NDArray[np.floating]:
        """0 where unrelated posts stand, and 1 where related ones do."""
        return np.asarray((cosines - self.unrelated) / (self.related - self.unrelated))


def measure_reference(vectors: NDArray[np.floating]) -> Reference:
    """`vectors` are those of `REFERENCE_TEXTS`. The result is rounded, so that machines agree on it."""
    cosines = vectors.astype(np.float64) @ vectors.astype(np.float64).T
    subjects = np.arange(len(vectors)) // 2
    unrelated, related = cosines[subjects[:, None] != subjects], np.diagonal(cosines, 1)[::2]
    return Reference(round(float(unrelated.mean()), 3), round(float(related.mean()), 3))
