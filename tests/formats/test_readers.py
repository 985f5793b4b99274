import bz2
import gzip
import io
import lzma
import random
import re
import shutil
from pathlib import Path

import numpy as np
import pytest
from samples import SAMPLES

FULL_WIDTH = {code: code + 0xFEE0 for code in range(0x21, 0x7F)} | {0x20: 0x3000}
TITLE = "P3355 骑士共存问题\n"
AS_SAVED = {
    "clean": str.encode,
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "no last newline": lambda text: text.rstrip().encode(),
    "utf-8 mark": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "utf-16 big-endian": lambda text: f"\ufeff{text}".encode("utf-16-be"),
    "blank lines and spaces": lambda text: ("\n" + text.replace("\n", " \n\n  ")).encode(),
    "tabs": lambda text: text.replace(" ", "\t").encode(),
    "commas": lambda text: text.replace(" ", ", ").encode(),
    "lower case": lambda text: text.lower().encode(),
    "title": lambda text: f"Sample input 1\n=====\n{text}".encode(),
    "chinese title": lambda text: (TITLE + text).encode(),
    "legacy title": lambda text: ("输入样例\n" + text).encode("gbk"),
    "title with a year": lambda text: f"2005 regional contest\n\n{text}".encode(),
    "problem number": lambda text: f"P2472\n例1\n# 1\n{text}".encode(),
    "title with numbers": lambda text: f"24 骑士\n3 x 3 board\nP3355 sample 1\n{text}".encode(),
    "code fence": lambda text: f"```text\n{text}```\n".encode(),
    "no-break spaces": lambda text: text.replace(" ", "\xa0").replace("\n", "\u200b\n").encode(),
    "full width": lambda text: text.translate(FULL_WIDTH).encode(),
    "dos end mark": lambda text: f"{text}\x1a".encode(),
    "gzip": lambda text: gzip.compress(text.encode()),
    "bz2": lambda text: bz2.compress(text.encode()),
    "xz": lambda text: lzma.compress(text.encode()),
}


@pytest.mark.parametrize("saved", AS_SAVED)
@pytest.mark.parametrize("sample", SAMPLES)
def test_ordinary_files_give_the_clean_answer(run, sample, saved):
    command, text, answer = SAMPLES[sample]
    assert run(command, AS_SAVED[saved](text)) == (0, answer, "")


@pytest.mark.parametrize(
    ("command", "text", "answer"),
    [
        ("knights", "3\n2 1\n1 3\n3", "5"),
        ("knights", "3 2 1 1 3 3", "5"),
        ("knights", "2 5\n1 1\n1 1\n1 1\n2 2\n2 2", "2"),
        ("knights", "1 1\n1.0 1.0", "0"),
        ("knights --format map", "XXX\n.X.\n...", "3"),
        ("knights --format map", "***\n...", "3"),
        ("knights --format map", "Board 3\n...\n.*.\n...", "4"),
        ("flow --format judge", "3 2 1 3 1 2 5 2\n3 4", "4"),
        ("knights --format map", "1\n0", "1"),
        ("knights --format map", "1 1\n0 0", "2"),
        ("knights --format map", "1 0\n0 1", "2"),
        ("knights --format map", "10\n01\n00", "3"),
        ("knights --format map", "10\n" + "0000000000\n" * 10, "50"),
        ("knights --format map", "1 10\n0000000001", "9"),
        ("knights --format map", "11\n" + "...........\n" * 11, "61"),
        ("knights --format weights", "2 2\n1 2 3 4", "10"),
        ("knights --format weights", "1 4\n1/3 1e2 -inf +.5", "605/6"),
        (
            "knights --format weights",
            f"1 2\n{10**30} 0.000000000000000001",
            f"{10**30}.000000000000000001",
        ),
        ("lizards", "1 1 1\n12\nL", "0"),
        ("lizards", f"1 2 1\n{2**64 - 1} 0\nLL", "1"),
        ("lizards", "3 3 1.5\n100\n010\n000\n...\n.L.\n...", "0"),
        ("flow", "p max 400000000 1\nn 1 s\nn 400000000 t\na 1 400000000 7", "7"),
        ("flow", f"p max 3 2\na 1 2 inf\nc note\na 2 3 {2**70}\nn 1 s\nn 3 t", f"{2**70}"),
        ("flow", "p max 3 2\nn 1 s\nn 2 s\nn 3 t\na 1 3 0.1\na 2 3 0.2", "0.3"),
    ],
)
def test_unusual_but_clear_files(run, command, text, answer):
    assert run(command, text) == (0, f"{answer}\n", "")


NET = "p max 3 2\nn 1 s\nn 3 t\n"


@pytest.mark.parametrize(
    ("command", "text", "message"),
    [
        ("knights", "", "line 1: the input is empty"),
        ("knights", "hello there", "line 1: the input holds words"),
        ("knights", "3", "line 1: the input ends before the number of obstacles"),
        ("knights", "3 2\n1 1\n3     ", "line 3: the input ends before obstacle 2 of 2"),
        ("knights", "3 999999999999\n1 1", "line 2: the input ends before all"),
        ("knights", "3 1\n1 1\n3 3", "line 3: there is more than the 1 obstacle"),
        ("knights", "3 1\n0 1", "line 2: the row of obstacle 1 is '0', but counting starts at 1"),
        ("knights", "3 1\n\n1 4", "line 3: the column of obstacle 1 is '4', but .* 1 to 3"),
        ("knights", "3 1\n1 1.5", "line 2: .*'1.5'"),
        ("knights", "3 1\n1 \x1b[31m", r"line 2: .*'\\x1b"),
        ("knights", "10² 0", "line 1: the size of the board must be"),
        ("knights", "0 0", "line 1: the size of the board must be"),
        ("knights", "3 x\n2 0", "line 1: the number of obstacles must be"),
        ("knights", "3 2 is the header\n3 0", "line 1: "),
        ("knights", "99999999 0", "line 1: too many cells"),
        ("knights", "3\n001\n001\n001", "line 2: .*--format map"),
        ("knights", SAMPLES["room"][1], "use `cutwater lizards`"),
        ("knights", SAMPLES["network"][1], "line 2: .*use `cutwater flow`"),
        ("knights --format map", SAMPLES["network"][1], "line 2: .*use `cutwater flow`"),
        ("knights --format weights", SAMPLES["network"][1], "line 2: .*use `cutwater flow`"),
        ("knights --format map", "...\n..\n...", "line 2: this row has 2 cells"),
        ("knights --format map", "3\n...\n...", "line 3: the input ends before row 3 of 3"),
        ("knights --format map", "1 3\n...\n...", "line 3: there are more than the 1 row"),
        ("knights", "Input: 5 2\n3 1\n3 3", "line 1: "),
        ("knights", "输入\uff1a8 2\n3 1\n2 2", "line 1: "),
        ("knights", b"5\xa02\n3 1\n3 3", "line 1: .*UTF-8"),
        ("knights", b"8\xa1\xa12\n3 1\n2 2", "line 1: .*UTF-8"),
        ("knights", "2 3\n1 20 3\n4 5 6", "--format weights"),
        ("knights --format map", b"...\xa0\n...\n...", "line 1: .*UTF-8"),
        ("knights --format map", "oxo\n...", "line 1: here is 'o'"),
        ("knights", "Size: 8\nObstacles: 3\n5 2\n1 1\n3 4", "line 1: "),
        ("knights", "Size: 8\nObstacles: 4\n5 2\n1 1\n3 4", "line 1: "),
        ("knights", "Side 8\nObstacles 3\n5 2\n1 1\n3 4", "line 1: .* a title or give a size"),
        ("knights --format weights", "2 rows by 2\n1 2\n3 4", "line 1: .* a title or give a size"),
        (
            "knights",
            "Board 8x8 with 3 obstacles\n5 2\n1 1\n3 4",
            "line 1: .* a title or give a size",
        ),
        ("knights", "Size 8\n5 2\n1 1\n3 4", "line 1: .*delete it if it is a title"),
        ("knights --format map", "rnbq\n....", "line 1: here is 'r'"),
        ("knights --piece king", "3 0", "a flow cannot place kings"),
        ("knights --format weights", "2 2\n1,5 2,5", "line 2: a comma stands inside"),
        ("knights", "n=3 m=2\n3 1\n1 1", "line 1: "),
        ("knights --format map", "KK.\n...", "line 1: here is 'K', which could be .* a piece"),
        ("knights --format map", "■..\n...", "line 1: here is '■"),
        ("knights --format map", "..#\n.x.", "line 2: here is 'x'"),
        ("knights --format map", SAMPLES["obstacles"][1], "line 3: "),
        ("knights --format weights", "2 2\n1 2 3\n4", "line 2: this row has 3 weights"),
        ("knights --format weights", "2 2\n1 2\n3 nan", "line 3: 'nan' is not a number"),
        ("knights --format weights", "1 2\n1,000 2", "line 2: a comma stands inside"),
        ("knights --format weights", "1 1\ninf", "line 2: .*infinity"),
        ("knights --format weights", "1 1\n1e999999999", "line 2: an exponent"),
        ("knights --format weights", "20000 20000\n1 2", "line 2: the input ends before all"),
        ("lizards", SAMPLES["obstacles"][1], "line 1: .*use `cutwater knights`"),
        ("lizards", SAMPLES["network"][1], "use `cutwater flow`"),
        ("lizards", "2 2 1\n11\n111\n..\n..", "line 3: this row has 3 heights"),
        ("lizards", "2 2 1\n11\n11\n..", "line 4: the input ends before row 2 of 2 of lizards"),
        ("lizards", "2 2 1\n11\n..\n..", "line 3: expected a row of heights"),
        ("lizards", "1 2 1\n11\n.X", "line 3: expected a row of L"),
        ("lizards", "1 1 1\n1\nL\nL", "line 4: there is more"),
        ("lizards", "1 1 -1\n1\nL", "line 1: the jump must be"),
        ("lizards", f"1 1 1\n{2**64}\nL", "line 2: a height must fit 64 bits"),
        ("lizards", "2\n1 1\n1\nL", "line 4: the input ends before case 2 of 2"),
        ("flow", SAMPLES["obstacles"][1], "line 1: a DIMACS network opens with"),
        ("flow", "p asn 3 2", "line 1: a DIMACS network opens with"),
        ("flow", NET + "a 1 2 5\n", "line 4: the input ends before arc 2 of the 2"),
        ("flow", NET + "a 1 2 5\na 2 3 5\na 1 3 5", "line 6: there are more arcs"),
        ("flow", NET + "a 1 2 5\na 2 3", "line 5: expected `a TAIL"),
        ("flow", NET + "a 1 2 5\na 2 3 1,000", "line 5: expected `a TAIL"),
        ("flow", NET + "a 0 2 5\na 2 3 5", "line 4: .*counting starts at 1"),
        ("flow", NET + "a 1 4 5\na 2 3 5", "line 4: .*only 3 are declared"),
        ("flow", NET + "a 1 2 5\na 2 3 -5", "line 5: a capacity cannot be negative"),
        ("flow", NET + "a 1 2 5\na 2 3 -1e1", "line 5: a capacity cannot be negative"),
        ("flow", NET + "a 1 2 5\nc\na 2 3 five", "line 6: 'five' is not a number"),
        ("flow", NET + "a 1 2 inf\na 2 3 inf", "nothing limits the path 1, 2, 3"),
        ("flow", NET + "n 1 t\na 1 2 5\na 2 3 5", "line 4: node 1 is both"),
        ("flow", "p max 2 1\nn 1 s\na 1 2 5", "names the sink"),
        ("flow", "p max 9 400000000\nn 1 s", "line 2: the input ends before all"),
        ("flow", "p max 9 4000000000", "line 1: too many arcs"),
        ("flow", gzip.compress(NET.encode())[:-9], "damaged or cut short"),
    ],
)
def test_bad_files_name_the_line_and_the_cause(run, command, text, message):
    code, out, err = run(command, text)
    assert (code, out) == (2, "")
    assert re.search(message, err)
    assert err.count("\n") == 1


def test_an_archive_must_be_unpacked(run):
    Path("board.txt").write_text(SAMPLES["obstacles"][1])
    for kind in ("zip", "tar", "gztar", "xztar"):
        code, _, err = run(["knights", shutil.make_archive("packed", kind, ".", "board.txt")])
        assert (code, "unpack it" in err) == (2, True)


def npy(table):
    file = io.BytesIO()
    np.save(file, table)
    return file.getvalue()


def test_npy(run):
    table = np.array([[0.1, 0.2, 9], [0.3, -1, 0.7]])
    for saved in (table, np.asfortranarray(table), table.astype(">f8")):
        assert run("knights --piece wazir", npy(saved), "w.npy").out == "9.3\n"
    assert run("knights", npy(table > 0), "w.npy").out == "3\n"
    for bad in (
        b"",
        npy(table)[:-1],
        npy(table) * 2,
        npy(table).replace(b"(2, 3), }" + b" " * 18, b"(%d, 3), }" % 2**63),
        npy(table).replace(b"(2, 3), }" + b" " * 10, b"(200000, 300000), }"),
        npy(table[0]),
        npy(table.astype(object)),
        npy(table * np.nan),
    ):
        assert run("knights", bad, "w.npy")[:2] == (2, "")


MUTABLE = {
    **{name: (command, text.encode()) for name, (command, text, _) in SAMPLES.items()},
    "csv": ("knights --format csv", b'a;b\n1,5;"2"\n3;4\n'),
    "edges": ("flow --source a --sink c", b'u,v,w\na,b,1.5\n"b",c,2\n'),
    "npy": ("knights --format npy", npy(np.eye(2))),
}


@pytest.mark.parametrize("sample", MUTABLE)
def test_mutated_input_gives_an_answer_or_a_message(run, sample):
    command, original = MUTABLE[sample]
    rng, codes = random.Random(sample), set()
    scraps = [bytes([byte]) for byte in b'0129 \n\r\t,;.#-+/Llaenpc"\0\x0b\xff'] + [b"", b"9" * 25]
    for _ in range(250):
        data = original
        for _ in range(rng.randint(1, 3)):
            start = rng.randrange(len(data) + 1)
            data = data[:start] + rng.choice(scraps) + data[start + rng.choice([0, 1, 1, 3, 99]) :]
        code, out, err = run(command + rng.choice(["", " --json"]), data)
        err = re.sub(r"(?m)^cutwater: (columns that were not read|dead ends).*\n", "", err)
        assert (code, bool(out), bool(err)) in ((0, True, False), (2, False, True)), data
        codes.add(code)
    assert 2 in codes
