from tashif.messages import listing, some_of, table


def test_a_long_list_says_how_much_is_left_out():
    names = ["a", "b", "c"]
    assert (some_of(names, 3), some_of(names, 2)) == ("a, b, c", "a, b and 1 more")
    assert listing("Faults:", names, 3) == "Faults:\n  a\n  b\n  c"
    assert listing("Faults:", names, 1) == "Faults:\n  a\n  ... and 2 more"


def test_a_table_keeps_its_columns_whatever_a_name_holds():
    lines = table([("name", "n"), ("heading",), ("a\n\x1b[2J", "1,000")]).split("\n")
    assert lines == ["name         n", "heading", "a??[2J   1,000"]
