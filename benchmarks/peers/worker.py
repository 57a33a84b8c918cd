"""One contender's process. Reads a scenario per line, and prints its CPU ms per repeat."""

import asyncio
import json
import sys
import time
from functools import cache
from importlib import import_module

from benchmarks.peers.contenders import CONTENDERS


async def main(contender: str, url: str) -> None:
    shop = import_module("generated_skills")

    @cache
    def set_up(skills, rounds, overlap):
        functions = [getattr(shop, f"stock_{number}") for number in range(skills)]
        delay = 50 if overlap > 1 else 0  # so that the runs really overlap
        return CONTENDERS[contender][0](functions, url, f"{rounds}-{delay}", overlap > 1)

    for line in sys.stdin:
        skills, rounds, overlap, repeats = json.loads(line)
        ask = set_up(skills, rounds, overlap)
        shop.EXECUTED.clear()
        answers, started = [], time.process_time()
        for _ in range(repeats):
            together = (ask() for _ in range(overlap))
            answers += await asyncio.gather(*together) if overlap > 1 else [await ask()]
        spent = time.process_time() - started
        if set(answers) != {"done"} or len(shop.EXECUTED) != rounds * overlap * repeats:
            sys.exit(f"{contender} did not do the work: {answers[0]!r}, {len(shop.EXECUTED)} calls")
        print(spent * 1000 / repeats, flush=True)


if __name__ == "__main__":
    asyncio.run(main(*sys.argv[1:]))
