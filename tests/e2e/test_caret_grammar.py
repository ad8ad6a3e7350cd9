"""What a small writer of the caret format quotes and joins, the models read back exactly."""

import random
from collections import defaultdict

from projects import Project, caret

SPACES = " \t\u00a0"
NAMES = ["k", "two words", 'a"b', '"q"', "a,b", "é😀", "\\", "(.*)"]
PIECES = [*'""",,;;^^::ab7é😀\\\'', *SPACES, '""', "\\1"]


def padded(chance, text):
    return chance.choice(["", "", *SPACES]) + text + chance.choice(["", "", *SPACES])


def write_value(chance, value):
    needs_quotes = value != value.strip(SPACES) or value.startswith('"') or any(sign in value for sign in ",;^")
    return padded(chance, '"' + value.replace('"', '""') + '"' if needs_quotes or chance.random() < 0.2 else value)


def write_line(chance, id_value, pairs):
    texts = [f"{padded(chance, name)}:{','.join(write_value(chance, v) for v in values)}" for name, values in pairs]
    texts += [padded(chance, "")] * chance.randint(0, 2)
    chance.shuffle(texts)
    return f"{padded(chance, id_value)}^{';'.join(texts)}\n"


def random_pairs(chance):
    """Names and values may repeat, and values may be empty."""
    return [
        (name, ["".join(chance.choices(PIECES, k=chance.randint(0, 5))) for _ in range(chance.randint(1, 3))])
        for name in chance.choices(NAMES, k=chance.randint(0, 4))
    ]


def test_random_lines_read_back_exactly(tmp_path):
    chance = random.Random(7)
    written = {f"U{chance.choice(['', ':', ';', ',', ' ', ':a;b:'])}{at}": random_pairs(chance) for at in range(3000)}
    lines = {id_value: write_line(chance, id_value, pairs) for id_value, pairs in written.items()}
    project = Project(tmp_path)
    project.declare(audience=caret("audience"))
    project.put("audience/a.txt", "".join(lines.values()))
    project.firstparty("run")

    assert project.rows("select line, message from rejected_lines") == []
    assert {id_value for (id_value,) in project.rows("select id_value from profile_identifiers")} == set(written)
    found = defaultdict(list)
    for id_value, name, value in project.rows(
        "select id_value, attribute, value from profile_identifiers join profile_attributes using (profile_id)"
    ):
        found[id_value].append((name, value))
    for id_value, pairs in written.items():
        expected = {(name, value) for name, values in pairs for value in values if value}
        assert sorted(found[id_value]) == sorted(expected), lines[id_value]
