"""Text of each layout, as people save it."""

import numpy as np
import pandas as pd
import pytest

from sbi_dash import InputError
from sbi_dash.spikes.readers import Question, load_spikes, read_spikes
from sbi_dash.spikes.readers.text import lines

AB = {"a": [0.5, 1.25, 3.0], "b": [0.75, 2.5]}
NUMBERED = {"1": AB["a"], "2": AB["b"]}
LIST = "unit,time_s\na,0.5\nb,0.75\na,1.25\nb,2.5\na,3\n"
BODY = LIST.partition("\n")[2]
IDS = BODY.replace("a", "1").replace("b", "2")
WIDE = "a,b\n0.5,0.75\n1.25,2.5\n3,\n"


def swapped(text):
    return "".join(",".join(line.split(",")[::-1]) + "\n" for line in text.splitlines())


def european(text, separator=";"):
    return text.replace(",", separator).replace(".", ",")


STATING_THE_UNIT = {
    "plain": LIST,
    "swapped": swapped(LIST),
    "tabs": LIST.replace(",", "\t"),
    "spaces": LIST.replace(",", " "),
    "aligned": LIST.replace(",", "    ").replace("\n", " \n  "),
    "bars": LIST.replace(",", "|"),
    "comma and space": LIST.replace(",", ", "),
    "decimal commas": european(LIST),
    "decimal commas and spaces": european(LIST, " "),
    "quoted decimal commas": '"' + european(LIST).replace(";", '","').replace("\n", '"\n"')[:-1],
    "windows": LIST.replace("\n", "\r\n"),
    "old mac": LIST.replace("\n", "\r"),
    "byte-order mark": LIST.encode("utf-8-sig"),
    "utf-16": LIST.encode("utf-16"),
    "cp1252": ("Données de Zoë\n" + LIST).encode("cp1252"),
    "words": "Neuron ID,Spike Time (S)\n" + BODY,
    "camel case": "clusterId,spikeTimesSec\n" + BODY,
    "titles": "Mouse 3, day 2\nSampling rate,30000\n\n" + LIST,
    "unit row": "unit,time\n,s\n" + BODY,
    "comments": "# one\n" + LIST.replace("b,2.5", "# a,9\n\n,\nb,2.5"),
    "unit in a comment": "# times in seconds\n" + BODY,
    "commented header": "# unit time_s\n" + BODY.replace(",", " "),
    "closing separator": LIST.replace("\n", ",\n"),
    "more columns": "amplitude,unit,time_s\n" + "".join(f"7.5,{line}\n" for line in BODY.split()),
    "pandas index": ",unit,time_s\n" + "".join(f"{n},{line}\n" for n, line in enumerate(BODY.split())),
    "R row numbers": "unit,time_s\n" + "".join(f"{n},{line}\n" for n, line in enumerate(BODY.split(), 1)),
    "total": LIST + "Total,8\n",
}


@pytest.mark.parametrize("text", STATING_THE_UNIT.values(), ids=STATING_THE_UNIT)
def test_the_way_a_list_is_saved_changes_nothing(text, read, trains):
    assert trains(read(text)) == AB


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (BODY, AB),
        (swapped(BODY), AB),
        (IDS, NUMBERED),
        (swapped(IDS), NUMBERED),
        ("My spikes\n" + IDS, NUMBERED),
        ("Zelle,Zeit\n" + BODY, AB),
        ("grp,zeit\n" + IDS, NUMBERED),
        ("1,10\n2,15\n1,20\n2,35\n", {"1": [10, 20], "2": [15, 35]}),
        (WIDE, AB),
        (european(WIDE), AB),
        (WIDE.replace("a,b", "h,i"), {"h": AB["a"], "i": AB["b"]}),
        ("0,1\n" + "4,0.5\n7,1.5\n" * 5, {"4": [0.5] * 5, "7": [1.5] * 5}),
        (",0,1,2\n0,1.5,2.5,3.5\n1,0.5,0.7,0.9\n", {"1": [1.5, 2.5, 3.5], "2": [0.5, 0.7, 0.9]}),
        ("3 5 10\n1 6\n2 7 12\n", {"1": [3, 5, 10], "2": [1, 6], "3": [2, 7, 12]}),
        ("1 3.5 4.5\n2 6.5\n3 7.5 8.5\n", {"1": [3.5, 4.5], "2": [6.5], "3": [7.5, 8.5]}),
        (WIDE.replace("b\n", "b\n-,-\n"), AB),
        ("a,b,Notes\n0.5,0.75,checked\n1.25,2.5,\n3,,\n", AB),
        ("Rate,30000\n\n" + WIDE, AB),
        (WIDE.replace("3,", "3"), AB),
        (WIDE.replace("3,", "3,NaN"), AB),
        (WIDE.replace("3,", "3,0"), AB),
        (WIDE.replace("3,", "3, ").replace(",", "\t"), AB),
        ("b\ta\n0.75\t0.5\n2.5\t1.25\n \t3\n", AB),
        (",a,b\n0,0.5,0.75\n1,1.25,2.5\n2,3,\n", AB),
        ("a,b,c\n0.5,0.75,\n1.25,2.5,\n3,,\n", AB | {"c": []}),
        ("s,t,u\n0.5,0.6,0.7\n1.5,1.6,1.7\n", {"s": [0.5, 1.5], "t": [0.6, 1.6], "u": [0.7, 1.7]}),
        ("unit_1,unit_2\n10,15\n20,35\n", {"unit_1": [10, 20], "unit_2": [15, 35]}),
        ("9,7\n0.5,0.75\n1.25,2.5\n3,\n", {"9": AB["a"], "7": AB["b"]}),
        ("12_1,12_2\n0.5,0.75\n1.25,2.5\n3,\n", {"12_1": AB["a"], "12_2": AB["b"]}),
        ("0.5 1.25 3\n0.75 2.5\n", NUMBERED),
        ("0.75,2.5\n0.5,1.25,3\n", {"1": AB["b"], "2": AB["a"]}),
        ("a,0.5,1.25,3\nb,0.75,2.5\nc\n", AB | {"c": []}),
        ("a: 0.5 1.25 3\nb: 0.75 2.5\n", AB),
        ("unit,t1,t2,t3\na,0.5,1.25,3\nb,0.75,2.5,\n", AB),
        ("7 0.5 1.25 3\n9 0.75 2.5\n", {"7": AB["a"], "9": AB["b"]}),
        ("a 3 0.5 1.25 3\nb 4 1 2 3 4\n", {"a": AB["a"], "b": [1, 2, 3, 4]}),
        (WIDE.replace("3,", "3,-999"), AB),
        ("No.,a\n" + "".join(f"{n + 1},{n}.5\n" for n in range(10)), {"a": [n + 0.5 for n in range(10)]}),
        ("0.5\n1.25\n3\n", {"spikes": AB["a"]}),
        ("time\n0.5\n1.25\n3\n", {"spikes": AB["a"]}),
        ("0,05\n1,25\n3\n", {"spikes": [0.05, 1.25, 3]}),
        ("0.5,1.25,3\n", {"spikes": AB["a"]}),
        ('unit,time\na,0.5\na,"1,200.5"\n', {"a": [0.5, 1200.5]}),
        ("unit,time\n#1,0.5\n#2,0.75\n", {"#1": [0.5], "#2": [0.75]}),
        ("unit,time\n1.000e+00,0.5\n1,0.75\n007,1\n", {"1": [0.5, 0.75], "007": [1]}),
        ("unit,channel,time\n1,7,0.5\n2,7,0.75\n1,7,1\n", {"1": [0.5, 1], "2": [0.75]}),
        ("trial,unit,time\n1,a,0.5\n1,a,0.7\n2,a,5\n", {"a": [0.5, 0.7, 5]}),
    ],
)
def test_layouts_are_told_by_content(text, expected, read, trains):
    assert trains(read(text, time_unit="s")) == expected
    with pytest.raises(Question) as asked:
        read(text)
    assert asked.value.option == "time_unit"


@pytest.mark.parametrize(
    ("text", "option", "answer", "expected"),
    [
        ("0.1,0.2\n0.3,0.4\n", "layout", "rows", {"1": [0.1, 0.2], "2": [0.3, 0.4]}),
        ("1,0.5\n2,0.7\n3,0.9\n", "layout", "unit-time", {"1": [0.5], "2": [0.7], "3": [0.9]}),
        ("1,0.5,-7\n2,0.7,-3\n1,0.9,-8\n", "layout", "unit-time", {"1": [0.5, 0.9], "2": [0.7]}),
        ("0 5 10\n1 6\n2 7 12\n", "layout", "rows", {"1": [0, 5, 10], "2": [1, 6], "3": [2, 7, 12]}),
        ("0 5 10\n1 6\n2 7 12\n", "layout", "named-rows", {"0": [5, 10], "1": [6], "2": [7, 12]}),
        ("4 6.5\n5 7.5 8.5\n", "layout", "rows", {"1": [4, 6.5], "2": [5, 7.5, 8.5]}),
        ("4 6.5\n5 7.5 8.5\n", "layout", "named-rows", {"4": [6.5], "5": [7.5, 8.5]}),
        ("3 900\n17 700 950\n", "layout", "named-rows", {"3": [900], "17": [700, 950]}),
        ("1,0,0\n0,0,1\n", "layout", "raster-rows", {"1": [0], "2": [0.002]}),
        ("1,5\n2,25\n", "decimal", ",", {"spikes": [1.5, 2.25]}),
        ("unit;time\na;1,200\na;2,400\n", "decimal", ".", {"a": [1200, 2400]}),
        ("unit,x,y\na,1,0.5\na,2,0.7\n", "time_column", "y", {"a": [0.5, 0.7]}),
        ("time,x\n0.5,3\n0.7,4\n", "unit_column", "none", {"spikes": [0.5, 0.7]}),
        (
            "Channel,Unit,Time\n1,1,0.5\n2,1,0.7\n",
            "unit_column",
            "Channel+Unit",
            {"1_1": [0.5], "2_1": [0.7]},
        ),
    ],
)
def test_what_is_ambiguous_is_asked(text, option, answer, expected, read, trains):
    with pytest.raises(Question, match=rf"spikes\.csv: .*--{option.replace('_', '-')}.*{option}=") as asked:
        read(text, time_unit="s")
    assert answer in [choice.value for choice in asked.value.choices]
    assert trains(read(text, time_unit="s", **{option: answer})) == expected


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "empty"),
        ("unit,time_s\n", "No spike times"),
        ("Dear all,\nno spikes today\n", "No column holds plain numbers"),
        (LIST + "a,soon\n", "Line 7, column 2: 'soon'"),
        ("a,about 0.4\n" + BODY, "Line 1, column 2"),
        ("time\n#DIV/0!\n0.5\n0.7\n0.9\n", "Line 2, column 1"),
        ("1\n2\n3\n" * 5, "may not hold spike times"),
        ("unit,time,spike\na,1,0\na,2,1\n", "time steps, not spikes"),
        ('{"a":[0.1,0.2]}', "Line 1 holds a list in brackets"),
        ('unit,times\na,"[0.1, 0.2]"\n', "Line 2 holds a list in brackets"),
        ("animal,unit,time\nm1,a,0.5\nm1,a,0.9\nm2,b,0.6\n", "column animal overlap"),
        ("time,ch1\n" + "".join(f"{n},0.{n % 7}\n" for n in range(200)), "time steps, not spikes"),
        ("unit,rate_hz\na,2.5\nb,3.5\n", "rate_hz does not seem to hold spike times"),
        ("".join(f"{n % 8}.{n}\n" for n in range(16)), "go back from 7.7 to 0.8, at value 9"),
        (LIST + "a,True\n", "Line 7 has True in place of a time"),
        (LIST + "a,inf\n", "Line 7, column 2: 'inf'"),
        (LIST + "a,1,200.5\n", "Line 7 has more cells"),
        (LIST + ",4\n", "Line 7 has a spike time but no unit"),
        (LIST + "a", "Line 7 .* lacks a unit or a time"),
        (WIDE + "#DIV/0!,4\n", "Line 5, column 1"),
        (WIDE + "4,5,6\n", "Line 5 has more cells"),
        ("a b\n0.5 0.75\n1.25\n", "parted by spaces"),
        ("trial,unit,time\n1,a,0.5\n1,a,0.9\n2,a,0.6\n", "column trial overlap"),
        ("0 1 0 0 0 0 0 0\n0 0 1\n", "differ in length"),
        (b"\x89PNG\r\n\x1a\n\0\0", "not a kind of file"),
        (b"\x80\x04K\x01.", "pickle"),
    ],
)
def test_a_fault_is_named_with_its_place(text, message, read, tmp_path):
    with pytest.raises(InputError, match=rf"^spikes\.csv: .*{message}") as raised:
        read(text, time_unit="s")
    assert str(tmp_path) not in str(raised.value)


@pytest.mark.parametrize("transposed", [False, True])
@pytest.mark.parametrize("saved", [{"header": False, "index": False}, {"index": False}, {}])
@pytest.mark.parametrize("kind", [int, bool])
def test_a_matrix_is_read_either_way_round(transposed, saved, kind, read):
    raster = np.zeros((3, 50), kind)
    raster[0, [0, 43]] = raster[2, 7] = 1
    recording = read(pd.DataFrame(raster.T if transposed else raster).to_csv(**saved), bin_width=0.002)
    assert [unit.times.tolist() for unit in recording.units] == [[0, 0.086], [], [0.014]]
    assert recording.steps == 50
    assert any("bins, not times: each is 2 ms" in note for note in recording.notes)


@pytest.mark.parametrize("form", ["csv", "npy", "turned"])
def test_columns_of_a_bare_table_can_be_chosen(form, tmp_path, trains):
    table = np.array([[9, 1, 0.5], [9, 2, 0.75], [9, 1, 1.25], [9, 2, 2.5], [9, 1, 3]])
    path = tmp_path / ("a.csv" if form == "csv" else "a.npy")
    np.savetxt(path, table, "%g", ",") if form == "csv" else np.save(
        path, table if form == "npy" else table.T
    )
    answers = {"time_unit": "s"}
    for option, answer in {"layout": "spikes", "time_column": "3", "unit_column": "2"}.items():
        with pytest.raises(Question) as asked:
            read_spikes(path, **answers)
        assert asked.value.option == option
        assert answer in [choice.value for choice in asked.value.choices]
        answers[option] = answer
    assert trains(read_spikes(path, **answers)) == NUMBERED


def test_rare_time_units_are_taken_from_the_header_only(read, trains):
    assert trains(read("unit,time (min)\na,0.5\n")) == {"a": [30]}
    assert trains(read("unit,min,time_ns\na,-7,500000000\n")) == {"a": [0.5]}


def test_progress_can_stop_the_parsing(write, monkeypatch):
    def stop_halfway(fraction):
        seen.append(fraction)
        if fraction > 0.5:
            raise KeyboardInterrupt

    seen = []
    monkeypatch.setattr(lines, "_BLOCK", 1000)
    monkeypatch.setattr(lines, "_LARGEST_BLOCK", 1000)
    with pytest.raises(KeyboardInterrupt):
        load_spikes(write("unit,time_s\n" + "a,0.5\n" * 10_000), progress=stop_halfway)
    assert 0.5 < seen[-1] < 0.55


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r", "\r\r\n"])
def test_line_ends_and_block_sizes_never_move_a_spike(end, read, trains, monkeypatch):
    rng = np.random.default_rng(1)
    table = pd.DataFrame({"unit": rng.choice(list("abc"), 400), "time_s": rng.random(400)})
    expected = {name: sorted(rows["time_s"]) for name, rows in table.groupby("unit")}
    for size in (1, 50, 3000):
        monkeypatch.setattr(lines, "_BLOCK", size)
        monkeypatch.setattr(lines, "_LARGEST_BLOCK", size)
        assert trains(read(table.to_csv(index=False, lineterminator=end))) == expected


def test_a_matrix_may_have_a_time_column(read, trains):
    recording = read("time_ms,a,b\n10,0,1\n11,1,0\n12,0,1\n")
    assert trains(recording) == {"a": [0.011], "b": [0.01, 0.012]}
    assert recording.steps == 3


def test_a_duplicate_does_not_turn_a_train_into_ids(read):
    rows = [(100 * n, 100 * n + 7) for n in range(1, 200)] + [(19_900, 20_007)]
    text = "".join(f"{a}\t{b}\n" for a, b in rows)
    with pytest.raises(Question, match="more than one way"):
        read(text, time_unit="ms")
    assert [len(unit.times) for unit in read(text, time_unit="ms", layout="columns").units] == [200, 200]


def test_many_ids_are_not_mistaken_for_whole_times(read):
    rng = np.random.default_rng(0)
    table = pd.DataFrame({"time": np.repeat(np.arange(2000), 20), "id": rng.integers(100, size=40_000)})
    assert len(read(table.to_csv(header=False, index=False), time_unit="ms").units) == 100


def test_nest_2_is_known_by_its_name_and_threads_are_joined(write, trains):
    files = [
        write(text, f"spikes-9-{n}.gdf") for n, text in enumerate(["2\t5.0\t\n2\t7.5\t\n", "1\t6.0\t\n", ""])
    ]
    assert trains(read_spikes(files)) == {"1": [0.006], "2": [0.005, 0.0075]}


def test_neuroexplorer_sweeps_are_epochs_and_events_are_unselected(read):
    recording = read("sig1\tEvent001\tSweep_Start\tSweep_Stop\n0.5\t1\t0\t10\n2.5\t \t \t \n", time_unit="s")
    assert recording.names == ("sig1",)
    assert recording.epochs.tolist() == [[0, 10]]


def test_axion_metadata_and_footer_hold_no_spikes(read, trains):
    text = (
        "Investigator,Ann,Time (s),Electrode,Amplitude(mV)\n"
        "Plate,48,0.5,A1_11,0.02\n,,0.7,B2_11,0.02\n,,0.9,A1_12,0.02\nHeater,On\n\n"
        "Well Information\nWell,A1,A2,A3,A4,A5,A6\nActive,TRUE,TRUE,TRUE,TRUE,TRUE,TRUE\n"
    )
    assert trains(read(text, well="a1")) == {"A1_11": [0.5], "A1_12": [0.9]}
    everything = read(text, well="all")
    assert (len(everything.units), everything.names) == (3, ())


@pytest.mark.parametrize("text", [LIST, WIDE, IDS, "0.5 1.25 3\n0.75 2.5\n"])
def test_block_boundaries_change_nothing(text, read, trains, monkeypatch):
    whole = trains(read(text, time_unit="s"))
    monkeypatch.setattr(lines, "_BLOCK", 12)
    monkeypatch.setattr(lines, "_LARGEST_BLOCK", 12)
    assert trains(read(text, time_unit="s")) == whole


def test_a_fault_far_down_has_its_line_number(read):
    with pytest.raises(InputError, match="Line 300,002, column 2"):
        read("unit,time_s\n" + "a,0.5\n" * 300_000 + "a,x\n")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
def test_letters_survive_each_encoding(encoding, read, trains):
    assert trains(read("unit,time (µs)\nné,500\n".encode(encoding))) == {"né": [0.0005]}


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_letters_survive_however_late_they_come(encoding, read):
    rows = [f"{name},{time}" for name in ("plain", "Zelle_ä", "Zelle_ö") for time in range(60_000)]
    recording = read("\n".join(["unit,time_ms", *rows]).encode(encoding))
    assert set(recording.names) == {"plain", "Zelle_ä", "Zelle_ö"}
