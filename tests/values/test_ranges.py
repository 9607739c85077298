from tuner.values.ranges import SizeRange


def test_a_range_is_written_as_people_write_it():
    ranges = (SizeRange(0, 1, 1024), SizeRange(0, 1025, 4096), SizeRange(0, 4097))
    assert [str(own) for own in ranges] == ["up to 1,024", "from 1,025 to 4,096", "from 4,097"]
