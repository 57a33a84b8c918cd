"""Read a saved timeline, in either edition."""

import re


def called(timeline):
    return re.findall(r"^(?:Call|调用) +(\w+)", timeline, re.M)


def results(timeline):
    return re.findall(r"^(?:Result|结果) +(.*)", timeline, re.M)


def answer(timeline):
    return re.search(r"^(?:Answer|回答) +(.*(?:\n .*)*)", timeline, re.M)[1]
