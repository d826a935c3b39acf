"""One very long record beside short ones, through `pauta run`: `python benchmarks/long_document.py [PAGES...]`.

The models are the tiny test ones, so that what shows is how everything around the encoder grows with length.
"""

import json
import random
import sys
import tempfile
from pathlib import Path

from side_by_side import PAUTA, timed

sys.path.append(str(Path(__file__).parents[1]))
from tools.tiny_models import labelled_decisions, tiny_models

CHARACTERS_A_PAGE = 2000
FINISHED = """select pages, tokens, extract(epoch from finished_at - received_at)::float as seconds
    from analytics.documents order by pages"""


def main(scratch: Path, sizes: list[int]) -> None:
    models, texts = tiny_models(scratch / "models"), [row["text"] for row in labelled_decisions(400)]
    for pages in sizes:
        (folder := scratch / str(pages)).mkdir()
        record = (" ".join(random.choices(texts, k=5))[:CHARACTERS_A_PAGE] for _ in range(pages))
        (folder / "0.txt").write_text("\f".join(record))
        for index, text in enumerate(texts[:50], start=1):
            (folder / f"{index}.txt").write_text(text)
        environment = models.env | {"PAUTA_HOME": f"{folder}-home"}
        seconds, peak, _ = timed([*PAUTA, "run", folder], **environment)
        *short, long = map(json.loads, timed([*PAUTA, "sql", "--json", FINISHED], **environment)[2].splitlines())
        print(f"{long['pages']} pages, {long['tokens']:,} tokens: {seconds:.1f} s, {peak} MB at most in a process;")
        print(f"  the 50 short ones were done after {max(each['seconds'] for each in short):.1f} s", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder), [*map(int, sys.argv[1:])] or [1250, 5000])
